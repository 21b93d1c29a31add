// Classes, interfaces and counts of references.
#include "client.h"

DEFINE_GUID(CLSID_DxcLinker, 0xEF6A8087, 0xB0EA, 0x4D56, 0x9E45, 0xD07E1A8B7806);

static void unknown_things_fail_cleanly(void) {
    void *object = &object;
    CHECK(create_instance(&CLSID_DxcLinker, &IID_IUnknown, &object) == REGDB_E_CLASSNOTREG);
    CHECK(!object);
    object = &object;
    CHECK(create_instance(&CLSID_DxcUtils, &IID_IDxcBlob, &object) == E_NOINTERFACE && !object);
    CHECK(create_instance(&CLSID_DxcUtils, &IID_IUnknown, NULL) == E_POINTER);
}

void run_tests(void) {
    unknown_things_fail_cleanly();
}
