// Classes, interfaces, counts of references and versions.
#include "client.h"
#include "platform.h"

#include <string.h>

DEFINE_GUID(CLSID_DxcLinker, 0xEF6A8087, 0xB0EA, 0x4D56, 0x9E45, 0xD07E1A8B7806);

static void unknown_things_fail_cleanly(void) {
    void *object = &object;
    CHECK(create_instance(&CLSID_DxcLinker, &IID_IUnknown, &object) == REGDB_E_CLASSNOTREG);
    CHECK(!object);
    object = &object;
    CHECK(create_instance(&CLSID_DxcUtils, &IID_IDxcBlob, &object) == E_NOINTERFACE && !object);
    CHECK(create_instance(&CLSID_DxcUtils, &IID_IUnknown, NULL) == E_POINTER);
}

static void each_interface_leads_to_the_others(void) {
    static const Guid *const classes[][7] = {
        {&CLSID_DxcCompiler, &IID_IDxcCompiler, &IID_IDxcCompiler2, &IID_IDxcCompiler3,
         &IID_IDxcVersionInfo, &IID_IDxcVersionInfo2, &IID_IDxcVersionInfo3},
        {&CLSID_DxcUtils, &IID_IDxcUtils, &IID_IDxcLibrary},
        {&CLSID_DxcValidator, &IID_IDxcValidator, &IID_IDxcValidator2, &IID_IDxcVersionInfo},
        {&CLSID_DxcPdbUtils, &IID_IDxcPdbUtils, &IID_IDxcPdbUtils2},
        {&CLSID_DxcCompilerArgs, &IID_IDxcCompilerArgs},
        {&CLSID_DxcContainerBuilder, &IID_IDxcContainerBuilder},
        {&CLSID_DxcContainerReflection, &IID_IDxcContainerReflection}};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        IUnknown *object = create(classes[i][0], &IID_IUnknown);
        for (size_t j = 1; j < 7 && classes[i][j]; j++) {
            IUnknown *other = query(object, classes[i][j]);
            CHECK(other && query(other, &IID_IUnknown) == object && !query(other, &IID_IDxcBlob));
            CHECK(GET(other, AddRef) == 4 && GET(object, Release) == 3);
            CHECK(GET(other, Release) == 2 && GET(object, Release) == 1);
        }
        CHECK(GET(object, Release) == 0);
    }
}

static void the_version_is_that_of_dxc(void) {
    IDxcVersionInfo *version = create(&CLSID_DxcCompiler, &IID_IDxcVersionInfo2);
    IDxcVersionInfo3 *custom = query(version, &IID_IDxcVersionInfo3);
    uint32_t major, minor, flags, count;
    char *commit, *text;
    OK(CALL(version, GetVersion, &major, &minor));
    OK(CALL(version, GetFlags, &flags));
    OK(CALL(version, GetCommitInfo, &count, &commit));
    OK(CALL(custom, GetCustomVersionString, &text));
    CHECK(major == 1 && minor == 9 && flags == 0);
    CHECK(strlen(commit) == 16 && strncmp(text, "umber ", 6) == 0);
    free_string(commit);
    free_string(text);
    release(custom);
    release(version);
}

void run_tests(void) {
    unknown_things_fail_cleanly();
    each_interface_leads_to_the_others();
    the_version_is_that_of_dxc();
}
