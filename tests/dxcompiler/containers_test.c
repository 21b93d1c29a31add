// Validating, signing, reading and rebuilding containers.
#include "handler.h"

#include <string.h>

#define PS L"-Tps_6_0"
#define PIXEL \
    "cbuffer C { float tint; };\nfloat main() : SV_Target { return tint; }\n#define FITS \"CBV(b0)\"\n#define UNFIT \"CBV(b1)\""

static uint32_t kind_of(const char *tag) {
    uint32_t kind;
    memcpy(&kind, tag, sizeof kind);
    return kind;
}

static IDxcResult *validate(IDxcBlob *shader, uint32_t flags) {
    IDxcValidator *validator = create(&CLSID_DxcValidator, &IID_IDxcValidator);
    IDxcResult *result;
    OK(CALL(validator, Validate, shader, flags, &result));
    release(validator);
    return result;
}

// Null if there is no such part.
static IDxcBlob *part_of(IDxcBlob *container, const char *tag) {
    IDxcContainerReflection *reader =
        create(&CLSID_DxcContainerReflection, &IID_IDxcContainerReflection);
    IDxcBlob *part = NULL;
    uint32_t index, kind, count;
    CHECK(CALL(reader, GetPartCount, &count) == E_NOT_VALID_STATE);
    OK(CALL(reader, Load, container));
    OK(CALL(reader, GetPartCount, &count));
    CHECK(CALL(reader, GetPartKind, count, &kind) == E_BOUNDS);
    if (CALL(reader, FindFirstPartKind, kind_of(tag), &index) != E_NOT_FOUND) {
        CHECK(CALL(reader, GetPartKind, index, &kind) == S_OK && kind == kind_of(tag));
        OK(CALL(reader, GetPartContent, index, &part));
    }
    release(reader);
    return part;
}

static void the_validator_signs(void) {
    IDxcBlob *expected = shader_from(PIXEL, WORDS(PS)),
             *shader = shader_from(PIXEL, WORDS(PS, L"-Vd"));
    IDxcResult *copied = validate(shader, 0);
    CHECK(is_same(output_of(copied, DXC_OUT_OBJECT), expected) && !is_same(shader, expected));
    ((char *)bytes_of(shader).data)[4] = 1; // a signature from before an edit
    IDxcResult *in_place = validate(shader, DXC_VALIDATE_IN_PLACE);
    CHECK(output_of(in_place, DXC_OUT_OBJECT) == shader && is_same(shader, expected));
    CHECK(bytes_of(output_of(in_place, DXC_OUT_ERRORS)).size == 0);
    RELEASE(in_place, copied, shader, expected);
}

static void the_validator_refuses(void) {
    IDxcBlob *shader = shader_from(PIXEL, WORDS(PS, L"-Vd")), *features = part_of(shader, "SFI0");
    ((char *)bytes_of(features).data)[0] ^= 1; // which is in the shader's own bytes
    IDxcBlob *before = plain_blob(bytes_of(shader).data, bytes_of(shader).size);
    IDxcResult *result = validate(shader, DXC_VALIDATE_IN_PLACE);
    CHECK(status_of(result) == DXC_E_IR_VERIFICATION_FAILED && is_same(shader, before));
    CHECK(holds(output_of(result, DXC_OUT_ERRORS), "SFI0") && !output_of(result, DXC_OUT_OBJECT));
    release(result);
    for (size_t size = 0; size < bytes_of(shader).size; size += 37) {
        IDxcBlob *start = plain_blob(bytes_of(shader).data, size);
        result = validate(start, DXC_VALIDATE_IN_PLACE);
        CHECK(status_of(result) == DXC_E_CONTAINER_INVALID);
        RELEASE(result, start);
    }
    RELEASE(before, features, shader);
}

static void parts_are_found_in_place(void) {
    IDxcUtils *utils = create(&CLSID_DxcUtils, &IID_IDxcUtils);
    IDxcResult *result = compile(PIXEL, WORDS(PS), NULL);
    IDxcBlob *shader = output_of(result, DXC_OUT_OBJECT), *hash = part_of(shader, "HASH");
    DxcBuffer padded = bytes_of(shader);
    padded.size++;
    void *data;
    uint32_t size;
    OK(CALL(utils, GetDxilContainerPart, &padded, kind_of("HASH"), &data, &size));
    CHECK(data == bytes_of(hash).data && size == 20 &&
          is_same(hash, output_of(result, DXC_OUT_SHADER_HASH)));
    CHECK(CALL(utils, GetDxilContainerPart, &padded, kind_of("ILDB"), &data, &size) ==
          DXC_E_MISSING_PART);
    RELEASE(hash, result, utils);
}

static IDxcResult *rebuild(IDxcBlob *shader, const char *removed, const char *added,
                           IDxcBlob *part) {
    IDxcContainerBuilder *builder = create(&CLSID_DxcContainerBuilder, &IID_IDxcContainerBuilder);
    IDxcResult *result;
    OK(CALL(builder, Load, shader));
    CHECK(CALL(builder, RemovePart, kind_of("DXIL")) == E_INVALIDARG);
    CHECK(CALL(builder, RemovePart, kind_of("ILDB")) == DXC_E_MISSING_PART);
    if (removed)
        OK(CALL(builder, RemovePart, kind_of(removed)));
    if (added) {
        OK(CALL(builder, AddPart, kind_of(added), part));
        CHECK(CALL(builder, AddPart, kind_of(added), part) == DXC_E_DUPLICATE_PART);
    }
    OK(CALL(builder, SerializeContainer, &result));
    release(builder);
    return result;
}

static void the_builder_edits_and_signs(void) {
    IDxcBlob *plain = shader_from(PIXEL, WORDS(PS)), *data = plain_blob("odd", 3);
    IDxcBlob *fits = shader_from(PIXEL, WORDS(L"-Trootsig_1_1", L"-EFITS")),
             *unfit = shader_from(PIXEL, WORDS(L"-Trootsig_1_1", L"-EUNFIT"));
    IDxcBlob *good = part_of(fits, "RTS0"), *bad = part_of(unfit, "RTS0");
    IDxcResult *with_data = rebuild(plain, NULL, "PRIV", data);
    IDxcResult *rooted = rebuild(output_of(with_data, DXC_OUT_OBJECT), NULL, "RTS0", good);
    DxcBuffer bytes = bytes_of(output_of(rooted, DXC_OUT_OBJECT));
    CHECK(status_of(rooted) == S_OK &&
          memcmp((const char *)bytes.data + bytes.size - 3, "odd", 3) == 0);
    IDxcResult *verdict = validate(output_of(rooted, DXC_OUT_OBJECT), DXC_VALIDATE_ROOT_SIGNATURE);
    CHECK(is_same(output_of(verdict, DXC_OUT_OBJECT), output_of(rooted, DXC_OUT_OBJECT)));
    IDxcResult *refused = rebuild(output_of(rooted, DXC_OUT_OBJECT), "RTS0", "RTS0", bad);
    CHECK(status_of(refused) == DXC_E_INCORRECT_ROOT_SIGNATURE);
    CHECK(holds(output_of(refused, DXC_OUT_ERRORS), "is not bound"));
    IDxcResult *restored = rebuild(output_of(with_data, DXC_OUT_OBJECT), "PRIV", NULL, NULL);
    CHECK(is_same(output_of(restored, DXC_OUT_OBJECT), plain));
    RELEASE(restored, refused, verdict, rooted, with_data, good, bad, fits, unfit, data, plain);
}

void run_tests(void) {
    the_validator_signs();
    the_validator_refuses();
    parts_are_found_in_place();
    the_builder_edits_and_signs();
    CHECK(plain_blobs_alive == 0);
}
