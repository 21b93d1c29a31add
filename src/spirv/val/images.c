// Image types, and the instructions that sample, read, write and measure images.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

// The operands of OpTypeImage.
typedef struct Image {
    const Type *texel;
    uint32_t dim, depth, arrayed, multisampled, sampled, format;
} Image;

// What an instruction does with its image.
enum {
    IMPLICIT = 1 << 0,
    EXPLICIT = 1 << 1,
    FETCH = 1 << 2,
    GATHER = 1 << 3,
    READ = 1 << 4,
    WRITE = 1 << 5,
    DREF = 1 << 6,
    PROJECTIVE = 1 << 7,
    SPARSE = 1 << 8,
    SAMPLES = IMPLICIT | EXPLICIT | GATHER,
};

static uint32_t access_of(uint32_t opcode) {
    // In the order of the opcodes from OpImageSampleImplicitLod, which the sparse ones repeat.
    static const uint16_t accesses[] = {IMPLICIT,
                                        EXPLICIT,
                                        IMPLICIT | DREF,
                                        EXPLICIT | DREF,
                                        IMPLICIT | PROJECTIVE,
                                        EXPLICIT | PROJECTIVE,
                                        IMPLICIT | PROJECTIVE | DREF,
                                        EXPLICIT | PROJECTIVE | DREF,
                                        FETCH,
                                        GATHER,
                                        GATHER | DREF,
                                        READ,
                                        WRITE};
    if (is_texel_access(opcode))
        return accesses[opcode - SpvOpImageSampleImplicitLod];
    if (is_sparse_sample_or_fetch(opcode))
        return accesses[opcode - SpvOpImageSparseSampleImplicitLod] | SPARSE;
    return opcode == SpvOpImageSparseRead ? READ | SPARSE : 0;
}

static Image describe(const Type *type) {
    const uint32_t *words = type->words;
    return (Image){type->element,
                   words[SPIRV_IMAGE_DIM],
                   words[SPIRV_IMAGE_DEPTH],
                   words[SPIRV_IMAGE_ARRAYED],
                   words[SPIRV_IMAGE_MULTISAMPLED],
                   words[SPIRV_IMAGE_SAMPLED],
                   words[SPIRV_IMAGE_FORMAT]};
}

static Image expect_image(Validator *v, uint32_t word, bool has_sampler) {
    const Type *type = operand_type(v, word);
    REQUIRE(type->opcode == (has_sampler ? SpvOpTypeSampledImage : SpvOpTypeImage), "%s must be %s",
            spirv_operand_name(v, word), has_sampler ? "a sampled image" : "an image");
    return describe(has_sampler ? type->element : type);
}

static void check_sampled_type(Validator *v, const Type *type) {
    REQUIRE(type->opcode == SpvOpTypeImage, "a sampled image must be made of an image");
    Image image = describe(type);
    REQUIRE(image.sampled <= 1, "[OpTypeImage-04657] a storage image cannot have a sampler");
    REQUIRE(image.dim != SpvDimBuffer || v->version < SPIRV_1_6,
            "from SPIR-V 1.6, a buffer cannot have a sampler");
}

void spirv_check_image_type(Validator *v, const Type *type) {
    if (type->opcode == SpvOpTypeSampledImage) {
        check_sampled_type(v, type->element);
        return;
    }
    Image image = describe(type);
    bool is_void = image.texel->opcode == SpvOpTypeVoid;
    VULKAN_REQUIRES(
        spirv_matches(image.texel, INT | SCALAR | BITS32 | BITS64) ||
            spirv_matches(image.texel, FLOAT32) ||
            (HAS(Float16ImageAMD) && spirv_matches(image.texel, FLOAT | SCALAR | BITS16)),
        "[OpTypeImage-04656] the sampled type must be a 32-bit float, or a 32-bit or 64-bit integer");
    REQUIRE(is_void || spirv_matches(image.texel, NUMBER | SCALAR),
            "the sampled type must be void or a number");
    REQUIRE(image.depth <= 2 && image.sampled <= 2, "Depth and Sampled must each be 0, 1 or 2");
    REQUIRE(image.arrayed <= 1 && image.multisampled <= 1, "Arrayed and MS must each be 0 or 1");
    if (image.dim == SpvDimSubpassData) {
        REQUIRE(image.sampled == 2, "[OpTypeImage-06214] subpass data must have a Sampled of 2");
        REQUIRE(image.format == SpvImageFormatUnknown, "subpass data must have the Unknown format");
        VULKAN_REQUIRES(!image.arrayed, "[OpTypeImage-06214] subpass data cannot be arrayed");
    } else if (image.dim == SpvDimTileImageDataEXT) {
        REQUIRE(
            !is_void && image.sampled == 2 && image.format == SpvImageFormatUnknown &&
                !image.depth && !image.arrayed,
            "a tile image must have a sampled type, a Sampled of 2, the Unknown format, and no depth or layers");
    } else if (image.multisampled && image.sampled == 2) {
        REQUIRE_CAPABILITY(StorageImageMultisample, "a multisampled storage image");
    }
    VULKAN_REQUIRES(image.format == SpvImageFormatUnknown ||
                        (is_integer_format(image.format) == spirv_matches(image.texel, INT) &&
                         is_64_bit_format(image.format) == (image.texel->width == 64)),
                    "[Image-04965] the format does not match the sampled type");
    VULKAN_REQUIRES(image.sampled != 0, "[OpTypeImage-04657] Sampled must be 1 or 2");
    VULKAN_REQUIRES(image.dim != SpvDimRect, "[OpTypeImage-09638] an image cannot be a Rect");
}

// The number of coordinates within one layer.
static uint32_t plane_size(const Image *image) {
    if (image->dim == SpvDim1D || image->dim == SpvDimBuffer)
        return 1;
    return image->dim == SpvDim3D || image->dim == SpvDimCube ? 3 : 2;
}

static Pattern lanes(uint32_t count) {
    return count == 1 ? SCALAR : VECTOR | count * LANE;
}

static void expect_coordinate(Validator *v, uint32_t word, Pattern kinds, uint32_t count) {
    const Type *type =
        spirv_expect(v, word, kinds | LANES | (HAS(Float16ImageAMD) ? BITS16 : 0) | BITS32);
    REQUIRE(type->count >= count, "the coordinate needs %u components, and has %u", count,
            type->count);
}

static void require_levels(Validator *v, const Image *image, const char *subject) {
    REQUIRE(may_have_levels(image->dim) && !image->multisampled,
            "%s needs a 1D, 2D, 3D or Cube image that is not multisampled", subject);
}

static uint32_t check_level_operands(Validator *v, const Image *image, uint32_t access,
                                     uint32_t word) {
    uint32_t mask = v->words[word++];
    bool is_amd_gather = (access & GATHER) && HAS(ImageGatherBiasLodAMD);
    Pattern floats = FLOAT | BITS32 | (HAS(Float16ImageAMD) ? BITS16 : 0);
    if (mask & SpvImageOperandsBiasMask) {
        REQUIRE((access & IMPLICIT) || is_amd_gather, "Bias needs an implicit level of detail");
        spirv_expect(v, word++, floats | SCALAR);
        require_levels(v, image, "Bias");
    }
    if (mask & SpvImageOperandsLodMask) {
        REQUIRE((access & (EXPLICIT | FETCH)) || is_amd_gather ||
                    ((access & (READ | WRITE)) && HAS(ImageReadWriteLodAMD)),
                "Lod is only for fetching, and for sampling at an explicit level");
        REQUIRE(!(mask & SpvImageOperandsGradMask), "Lod and Grad exclude each other");
        spirv_expect(v, word++, access & SAMPLES ? floats | SCALAR : INT32);
        require_levels(v, image, "Lod");
    }
    if (mask & SpvImageOperandsGradMask) {
        REQUIRE(access & EXPLICIT, "Grad needs an explicit level of detail");
        spirv_expect(v, word++, floats | lanes(plane_size(image)));
        spirv_expect(v, word++, floats | lanes(plane_size(image)));
    }
    return word;
}

static uint32_t check_offsets(Validator *v, const Image *image, uint32_t access, uint32_t mask,
                              uint32_t word) {
    uint32_t offsets = mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask |
                               SpvImageOperandsConstOffsetsMask | SpvImageOperandsOffsetsMask);
    if (!offsets)
        return word;
    REQUIRE(is_power_of_two(offsets), "only one kind of offset can be given");
    if (offsets == SpvImageOperandsOffsetsMask)
        return word;
    REQUIRE(image->dim != SpvDimCube, "a Cube image takes no offset");
    if (offsets == SpvImageOperandsConstOffsetsMask) {
        REQUIRE(access & GATHER, "ConstOffsets is only for gathering");
        spirv_expect(v, word, INT | BITS32 | VECTOR2 | ARRAY | 4 * ELEMENT);
    } else {
        spirv_expect(v, word, INT | BITS32 | lanes(plane_size(image)));
    }
    bool is_unlegalised = v->relaxations & SPIRV_RELAX_BEFORE_LEGALISATION;
    if (offsets == SpvImageOperandsOffsetMask)
        VULKAN_REQUIRES(
            (access & GATHER) || is_unlegalised || (v->relaxations & SPIRV_RELAX_TEXTURE_OFFSET),
            "[RuntimeSpirv-Offset-10213] an offset that is not constant is only for gathering");
    else
        spirv_expect_constant(v, word);
    return word + 1;
}

static void check_image_operands(Validator *v, const Image *image, uint32_t access, uint32_t word) {
    uint32_t mask = word < v->at->word_count ? v->words[word] : 0;
    REQUIRE(!!(mask & SpvImageOperandsSampleMask) == image->multisampled,
            "a multisampled image, and no other, takes the Sample operand");
    if (!mask)
        return;
    word = check_offsets(v, image, access, mask, check_level_operands(v, image, access, word));
    if (mask & SpvImageOperandsSampleMask)
        spirv_expect(v, word++, INT32);
    if (mask & SpvImageOperandsMinLodMask) {
        REQUIRE((access & IMPLICIT) || (mask & SpvImageOperandsGradMask),
                "MinLod needs an implicit level of detail, or Grad");
        spirv_expect(v, word++, FLOAT32);
        require_levels(v, image, "MinLod");
    }
    if (mask & (SpvImageOperandsMakeTexelAvailableMask | SpvImageOperandsMakeTexelVisibleMask)) {
        REQUIRE(!(mask & SpvImageOperandsMakeTexelAvailableMask) || (access & WRITE),
                "MakeTexelAvailable is only for writing");
        REQUIRE(!(mask & SpvImageOperandsMakeTexelVisibleMask) || (access & READ),
                "MakeTexelVisible is only for reading");
        REQUIRE(mask & SpvImageOperandsNonPrivateTexelMask,
                "making a texel available or visible needs NonPrivateTexel");
        spirv_check_memory_scope(v, v->words[word]);
    }
}

static void check_format(Validator *v, const Image *image, const Type *texel, uint32_t mask) {
    uint32_t format = image->format;
    bool extends_sign = mask & SpvImageOperandsSignExtendMask;
    bool extends_zero = mask & SpvImageOperandsZeroExtendMask;
    REQUIRE(!extends_zero || !spirv_matches(texel, INT) || spirv_matches(texel, UINT),
            "ZeroExtend cannot give a signed integer");
    if (!v->vulkan || format == SpvImageFormatUnknown)
        return;

    bool is_signed = is_narrow_signed_format(format) || format == SpvImageFormatR64i;
    bool reads_signed = extends_sign || (!extends_zero && !(image->texel->traits & UINT));
    REQUIRE(!is_integer_format(format) || is_signed == reads_signed,
            "[Image-04965] the format %s does not match the type of the access",
            spirv_value_name(SpvKindImageFormat, format));
}

static void check_storage_access(Validator *v, const Image *image, uint32_t access) {
    REQUIRE(image->sampled != 1, "only a storage image can be read or written");
    REQUIRE(image->dim != SpvDimTileImageDataEXT,
            "a tile image cannot be read or written in this way");
    if (image->dim == SpvDimSubpassData) {
        REQUIRE(access == READ, "subpass data can only be read, and not sparsely");
        spirv_limit_stages(v, FRAGMENT, "reading subpass data");
        const Instruction *coordinate = definition(v, v->words[SPIRV_SECOND_OPERAND]);
        bool is_origin =
            coordinate->opcode == SpvOpConstantNull || coordinate->opcode == SpvOpConstantComposite;
        spirv_count_steps(v, coordinate->word_count);
        for (uint32_t word = SPIRV_CONSTITUENTS; is_origin && word < coordinate->word_count; word++)
            is_origin = constant_or_nothing(v, words_at(v, coordinate)[word]) == 0;
        VULKAN_REQUIRES(is_origin,
                        "[SubpassData-04660] subpass data must be read at the constant (0, 0)");
    } else if (v->vulkan && image->format == SpvImageFormatUnknown) {
        if (access & READ)
            REQUIRE_CAPABILITY(StorageImageReadWithoutFormat, "reading an image of unknown format");
        else
            REQUIRE_CAPABILITY(StorageImageWriteWithoutFormat,
                               "writing an image of unknown format");
    }
    if (image->sampled != 2)
        return;
    if (image->dim == SpvDim1D)
        REQUIRE_CAPABILITY(Image1D, "a 1D storage image");
    if (image->dim == SpvDimRect)
        REQUIRE_CAPABILITY(ImageRect, "a Rect storage image");
    if (image->dim == SpvDimBuffer)
        REQUIRE_CAPABILITY(ImageBuffer, "a storage texel buffer");
    if (image->dim == SpvDimCube && image->arrayed)
        REQUIRE_CAPABILITY(ImageCubeArray, "an array of storage cubes");
    if (image->multisampled && image->arrayed)
        REQUIRE_CAPABILITY(ImageMSArray, "an array of multisampled storage images");
}

static const Type *check_texel(Validator *v, const Image *image, uint32_t access) {
    enum { WRITTEN_TEXEL = 3 };
    const Type *texel = access & WRITE ? operand_type(v, WRITTEN_TEXEL) : v->result;
    if (access & SPARSE) {
        REQUIRE(texel->members && texel->count == 2 &&
                    spirv_matches(texel->members[0].type, INT | SCALAR),
                "the result must be a struct of an integer and a texel");
        texel = texel->members[1].type;
    }
    bool is_comparison = (access & DREF) && !(access & GATHER);
    Pattern pattern = INT | FLOAT |
                      (access & (READ | WRITE) ? LANES
                       : is_comparison         ? SCALAR
                                               : VECTOR4);
    REQUIRE(spirv_matches(texel, pattern), "the texel must be %s",
            spirv_describe_pattern(v, pattern));
    VULKAN_REQUIRES(!(access & READ) || texel->count == 4,
                    "[Result-04780] a texel is read as 4 components");
    REQUIRE(texel->scalar == image->texel ||
                (image->texel->opcode == SpvOpTypeVoid && !(access & DREF)),
            "the texel must be made of the image's sampled type, %s", type_name(v, image->texel));
    return texel;
}

static void check_sampling(Validator *v, const Image *image, uint32_t access) {
    enum { REFERENCE = 5, COMPONENT = 5 };
    REQUIRE(!image->multisampled, "a multisampled image cannot be sampled");
    if (access & DREF) {
        spirv_expect(v, REFERENCE, FLOAT32);
        VULKAN_REQUIRES(image->dim != SpvDim3D, "[OpImage-04777] a 3D image cannot be compared");
    } else if (access & GATHER) {
        spirv_expect(v, COMPONENT, INT32);
        VULKAN_REQUIRES(is_constant(opcode_of(v, v->words[COMPONENT])),
                        "[OpImageGather-04664] the component must be a constant");
    }
    REQUIRE(!(access & GATHER) || image->dim == SpvDim2D || image->dim == SpvDimCube ||
                image->dim == SpvDimRect,
            "gathering needs a 2D, Cube or Rect image");
    REQUIRE(!(access & PROJECTIVE) ||
                ((is_plain_dim(image->dim) || image->dim == SpvDimRect) && !image->arrayed),
            "projection needs a 1D, 2D, 3D or Rect image without layers");
    REQUIRE((access & (PROJECTIVE | SPARSE)) != (PROJECTIVE | SPARSE), "this opcode is reserved");
    if (access & IMPLICIT)
        spirv_limit_stages(v, DERIVATIVES, spirv_name(v->entry->name));
}

// The variable that an image or a sampler was loaded from; for a sampled image, that of its
// operand at `part`.
static const Node *origin_of(Validator *v, uint32_t word, uint32_t part) {
    const Instruction *value = definition(v, v->words[word]);
    if (value->opcode == SpvOpSampledImage)
        value = definition(v, words_at(v, value)[part]);
    return &v->nodes[root_index(v, value->result)];
}

static void check_access(Validator *v, uint32_t access) {
    uint32_t word = first_operand(v->at);
    Image image = expect_image(v, word, access & SAMPLES);
    const Type *texel = check_texel(v, &image, access);
    uint32_t count = plane_size(&image) + image.arrayed + !!(access & PROJECTIVE);
    Pattern kinds = access & SAMPLES ? FLOAT : INT;
    if ((access & (READ | WRITE)) || (v->at->opcode == SpvOpImageSampleExplicitLod && HAS(Kernel)))
        kinds = INT | FLOAT;
    expect_coordinate(v, word + 1, kinds,
                      image.dim == SpvDimCube && !(access & SAMPLES) ? 3 : count);
    if (access & SAMPLES)
        check_sampling(v, &image, access);
    else if (access & FETCH)
        REQUIRE(image.dim != SpvDimCube && image.sampled == 1,
                "fetching needs a sampled image that is not a Cube");
    else
        check_storage_access(v, &image, access);
    const Node *origin = origin_of(v, word, SPIRV_COMBINED_IMAGE);
    REQUIRE(!origin->decorations->bits ||
                !(DECORATED(origin, WeightTextureQCOM) || DECORATED(origin, BlockMatchTextureQCOM)),
            "an image for QCOM image processing has no other use");
    word += access & (DREF | GATHER | WRITE) ? 3 : 2;
    check_image_operands(v, &image, access, word);
    check_format(v, &image, texel, word < v->at->word_count ? v->words[word] : 0);
}

static void check_combination(Validator *v) {
    REQUIRE(v->result->opcode == SpvOpTypeSampledImage, "the result must be a sampled image");
    Image given = expect_image(v, SPIRV_COMBINED_IMAGE, false);
    Image wanted = describe(v->result->element);
    REQUIRE(given.texel == wanted.texel && given.dim == wanted.dim &&
                given.arrayed == wanted.arrayed && given.multisampled == wanted.multisampled &&
                given.sampled == wanted.sampled && given.format == wanted.format,
            "the image must have the result's image type, but for its depth");
    REQUIRE(operand_type(v, SPIRV_COMBINED_SAMPLER)->opcode == SpvOpTypeSampler,
            "%s must be a sampler", spirv_operand_name(v, SPIRV_COMBINED_SAMPLER));
}

static void check_texel_pointer(Validator *v, bool is_untyped) {
    const Type *result = v->result;
    uint32_t word = SPIRV_FIRST_OPERAND + is_untyped;
    REQUIRE(result->storage == SpvStorageClassImage, "the result must be an Image pointer");
    const Type *type = spirv_expect_pointer(v, word)->element;
    if (is_untyped)
        type = type_named(v, v->words[SPIRV_UNTYPED_TYPE]);
    REQUIRE(type->opcode == SpvOpTypeImage, "%s must point to an image",
            spirv_operand_name(v, word));
    Image image = describe(type);
    bool is_half_vector =
        HAS(AtomicFloat16VectorNV) && spirv_matches(result->element, FLOAT | VECTOR | BITS16);
    REQUIRE(result->opcode != SpvOpTypePointer || result->element == image.texel || is_half_vector,
            "the result must point to the image's sampled type");
    REQUIRE(image.dim != SpvDimSubpassData && image.dim != SpvDimTileImageDataEXT,
            "an attachment has no texel pointers");
    REQUIRE(!image.arrayed || image.dim == SpvDim1D || image.dim == SpvDim2D ||
                image.dim == SpvDimCube,
            "only 1D, 2D and Cube images have layers");
    spirv_expect(v, word + 1,
                 INT | BITS32 |
                     lanes(image.dim == SpvDimCube ? 3 : plane_size(&image) + image.arrayed));
    spirv_expect(v, word + 2, INT | SCALAR);
    REQUIRE(image.multisampled || constant_or_nothing(v, v->words[word + 2]) == 0,
            "the sample must be the constant 0 unless the image is multisampled");
    VULKAN_REQUIRES(
        image.format == SpvImageFormatR32f || image.format == SpvImageFormatR32i ||
            image.format == SpvImageFormatR32ui || is_64_bit_format(image.format) || is_half_vector,
        "[%s] atomics need the format R32f, R32i, R32ui, R64i or R64ui",
        is_untyped ? "OpUntypedImageTexelPointerEXT-11416" : "OpImageTexelPointer-04658");
}

static void check_query(Validator *v) {
    uint32_t opcode = v->at->opcode;
    Image image = expect_image(v, SPIRV_FIRST_OPERAND, opcode == SpvOpImageQueryLod);
    Pattern result = INT | SCALAR;
    if (opcode == SpvOpImageQuerySize || opcode == SpvOpImageQuerySizeLod)
        result = INT | lanes((image.dim == SpvDimCube ? 2 : plane_size(&image)) + image.arrayed);
    spirv_expect_result(v, opcode == SpvOpImageQueryLod ? FLOAT | VECTOR2 : result);
    REQUIRE(image.dim != SpvDimTileImageDataEXT, "a tile image cannot be queried");
    REQUIRE(origin_of(v, SPIRV_FIRST_OPERAND, SPIRV_COMBINED_IMAGE)->type->storage !=
                SpvStorageClassTileAttachmentQCOM,
            "[TileAttachmentQCOM-10697] a tile attachment cannot be queried");
    if (opcode == SpvOpImageQuerySize) {
        REQUIRE(
            image.dim != SpvDimSubpassData &&
                (!may_have_levels(image.dim) || image.multisampled || image.sampled != 1),
            "an image that can have levels needs OpImageQuerySizeLod, and subpass data has no size");
    } else if (opcode == SpvOpImageQuerySamples) {
        REQUIRE(image.dim == SpvDim2D && image.multisampled,
                "the image must be 2D and multisampled");
    } else if (opcode != SpvOpImageQueryFormat && opcode != SpvOpImageQueryOrder) {
        REQUIRE(may_have_levels(image.dim), "the image must be 1D, 2D, 3D or Cube");
        VULKAN_REQUIRES(image.sampled == 1,
                        "[OpImageQuerySizeLod-04659] a storage image has no levels");
    }
    if (opcode == SpvOpImageQuerySizeLod) {
        require_levels(v, &image, "a level of detail");
        spirv_expect(v, SPIRV_SECOND_OPERAND, INT32);
    } else if (opcode == SpvOpImageQueryLod) {
        expect_coordinate(v, SPIRV_SECOND_OPERAND, FLOAT, plane_size(&image));
        spirv_limit_stages(v, DERIVATIVES, "OpImageQueryLod");
    }
}

static void check_attachment_read(Validator *v) {
    Image image = expect_image(v, SPIRV_FIRST_OPERAND, false);
    REQUIRE(image.dim == SpvDimTileImageDataEXT, "the attachment must be a tile image");
    REQUIRE(v->result->scalar == image.texel,
            "the result must be made of the image's sampled type");
}

static void check_block_match(Validator *v) {
    enum { TARGET_IMAGE = 3, REFERENCE_IMAGE = 5 };
    uint32_t opcode = v->at->opcode;
    bool is_window =
        opcode == SpvOpImageBlockMatchWindowSSDQCOM || opcode == SpvOpImageBlockMatchWindowSADQCOM;
    for (uint32_t word = TARGET_IMAGE; word <= REFERENCE_IMAGE; word += 2) {
        REQUIRE(DECORATED(origin_of(v, word, SPIRV_COMBINED_IMAGE), BlockMatchTextureQCOM),
                "the image of %s needs BlockMatchTextureQCOM", spirv_operand_name(v, word));
        REQUIRE(!is_window ||
                    DECORATED(origin_of(v, word, SPIRV_COMBINED_SAMPLER), BlockMatchSamplerQCOM),
                "the sampler of %s needs BlockMatchSamplerQCOM", spirv_operand_name(v, word));
    }
}

void spirv_check_image(Validator *v) {
    enum { WEIGHTS = 5 };
    uint32_t opcode = v->at->opcode;
    if (access_of(opcode))
        check_access(v, access_of(opcode));
    else if (opcode == SpvOpSampledImage)
        check_combination(v);
    else if (opcode == SpvOpImage)
        REQUIRE(operand_type(v, SPIRV_FIRST_OPERAND)->opcode == SpvOpTypeSampledImage &&
                    operand_type(v, SPIRV_FIRST_OPERAND)->element == v->result,
                "the operand must be a sampled image of the result's type");
    else if (opcode == SpvOpImageTexelPointer || opcode == SpvOpUntypedImageTexelPointerEXT)
        check_texel_pointer(v, opcode != SpvOpImageTexelPointer);
    else if (is_image_query(opcode))
        check_query(v);
    else if (opcode == SpvOpColorAttachmentReadEXT)
        check_attachment_read(v);
    else if (opcode == SpvOpImageSampleWeightedQCOM)
        REQUIRE(DECORATED(origin_of(v, WEIGHTS, SPIRV_COMBINED_IMAGE), WeightTextureQCOM),
                "the weights need WeightTextureQCOM");
    else if (is_block_match(opcode))
        check_block_match(v);
}
