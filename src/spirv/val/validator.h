// What the validator's files share. validate.c has the order of the passes.
//
// The first broken rule ends validation by longjmp, so code after a REQUIRE may rely on it. A type
// is never null: whatever has none has `no_type`, which matches nothing.
#ifndef UMBER_SPIRV_VAL_VALIDATOR_H
#define UMBER_SPIRV_VAL_VALIDATOR_H

#include "spirv/val/val.h"

typedef SpirvInstruction Instruction;

#define NOTHING UINT32_MAX // for a member, a storage class or a value that is not known

enum { VULKAN_1_0 = 0x10, VULKAN_1_1, VULKAN_1_2, VULKAN_1_3, VULKAN_1_4 };

// Types

// A pattern describes types. In each of its first three groups, any one bit that it has must be
// among a type's `traits`.
typedef uint32_t Pattern;

enum {
    BOOL = 1 << 0,
    INT = 1 << 1,     // of either signedness
    UINT = 1 << 2,    // with a signedness of 0
    FLOAT = 1 << 3,   // IEEE 754
    ENCODED = 1 << 4, // any other float
    KINDS = BOOL | INT | UINT | FLOAT | ENCODED,
    NUMBER = INT | FLOAT | ENCODED,

    SCALAR = 1 << 5,
    VECTOR = 1 << 6,
    MATRIX = 1 << 7,
    COOPERATIVE = 1 << 8, // a cooperative matrix
    FORMS = SCALAR | VECTOR | MATRIX | COOPERATIVE,

    BITS16 = 1 << 9,
    BITS32 = 1 << 10,
    BITS64 = 1 << 11,
    WIDTHS = BITS16 | BITS32 | BITS64,

    LANE = 1 << 12,    // times the number of components or rows, if that is fixed
    ARRAY = 1 << 15,   // an array of what the rest describes
    ELEMENT = 1 << 16, // times the array's length, if that is fixed
    FIELD_MASK = 7,

    LANES = SCALAR | VECTOR,
    VECTOR2 = VECTOR | 2 * LANE,
    VECTOR3 = VECTOR | 3 * LANE,
    VECTOR4 = VECTOR | 4 * LANE,
    BOOLEAN = BOOL | SCALAR,
    INT32 = INT | SCALAR | BITS32,
    UINT32 = UINT | SCALAR | BITS32,
    FLOAT32 = FLOAT | SCALAR | BITS32,
    FLOAT3 = FLOAT | BITS32 | VECTOR3,
    TRANSFORM = FLOAT | BITS32 | MATRIX | 3 * LANE, // a matrix in a pattern with rows has 4 columns
};

// What a type is or has inside it, short of following a pointer.
enum {
    HOLDS_BOOL = 1 << 0,
    HOLDS_USER_BOOL = 1 << 1, // outside a block of built-ins
    HOLDS_INT8 = 1 << 2,
    HOLDS_INT16 = 1 << 3,
    HOLDS_FLOAT16 = 1 << 4,
    HOLDS_BFLOAT16 = 1 << 5,
    HOLDS_FLOAT8 = 1 << 6,
    HOLDS_MICROSCALING = 1 << 7,
    HOLDS_SUB_BYTE = 1 << 8,
    HOLDS_MATRIX = 1 << 9,
    HOLDS_COOPERATIVE = 1 << 10,
    HOLDS_LONG_VECTOR = 1 << 11,
    HOLDS_UNSIZED_VECTOR = 1 << 12,
    HOLDS_RUNTIME_ARRAY = 1 << 13,
    HOLDS_DESCRIPTOR = 1 << 14,
    HOLDS_OTHER_OPAQUE = 1 << 15,
    HOLDS_NO_NULL = 1 << 16,
    HOLDS_BLOCK = 1 << 17,
    HOLDS_LAYOUT = 1 << 18,
    HOLDS_ADDRESS = 1 << 19, // a PhysicalStorageBuffer pointer
    HOLDS_POINTER = 1 << 20, // any other
    HOLDS_ID_VECTOR = 1 << 21,
    HOLDS_IMAGE_OR_SAMPLER = 1 << 22,
};

// The decorations of an id or a member.
typedef struct Decorations {
    uint64_t bits; // see decoration_bit
    uint32_t built_in, location, component, index, offset, stride, stream, linkage;
    uint32_t last; // one more than the index of its newest Decoration
} Decorations;

typedef struct Decoration {
    const Instruction *source;
    const uint32_t *operands;
    uint32_t kind, member;
    SpirvId target;
    uint32_t previous; // like Decorations.last
} Decoration;

typedef struct Type Type;

typedef struct Member {
    const Type *type;
    const Decorations *decorations;
} Member;

struct Type {
    const uint32_t *words; // of its declaration
    const Type *element;   // component, column, element, pointee, image or return type
    const Type *scalar;    // of anything with traits
    const Type *base;      // itself without the arrays around it
    const Type *pointer;   // the first logical pointer that it is or holds, or null
    const Decorations *decorations;
    Member *members;
    struct Layout *layout; // memoised by layout.c
    uint32_t opcode;
    Pattern traits;
    uint32_t holds;
    uint32_t count;   // components, columns, elements, members or parameters; 0 if not fixed
    uint32_t width;   // in bits: of `scalar`, or else of the widest scalar inside
    uint32_t storage; // of a pointer; otherwise NOTHING
    uint32_t logical; // equal for types that match logically
    uint16_t depth, struct_depth;
    bool has_built_ins, has_invariant; // among its own members
};

// Functions and entry points

enum {
    VERTEX = 1 << 0,
    TESS_CONTROL = 1 << 1,
    TESS_EVALUATION = 1 << 2,
    GEOMETRY = 1 << 3,
    FRAGMENT = 1 << 4,
    COMPUTE = 1 << 5,
    KERNEL = 1 << 6,
    TASK_NV = 1 << 7,
    MESH_NV = 1 << 8,
    RAY_GENERATION = 1 << 9,
    INTERSECTION = 1 << 10,
    ANY_HIT = 1 << 11,
    CLOSEST_HIT = 1 << 12,
    MISS = 1 << 13,
    CALLABLE = 1 << 14,
    TASK_EXT = 1 << 15,
    MESH_EXT = 1 << 16,
    STAGE_COUNT = 17,
    ALL_STAGES = (1 << STAGE_COUNT) - 1,
    UNGROUPED = 1 << STAGE_COUNT, // has workgroups, but no derivative groups

    TESSELLATION = TESS_CONTROL | TESS_EVALUATION,
    MESH = MESH_NV | MESH_EXT,
    TASK = TASK_NV | TASK_EXT,
    WORKGROUPS = COMPUTE | MESH | TASK,
    TRACERS = RAY_GENERATION | CLOSEST_HIT | MISS,
    HITS = ANY_HIT | CLOSEST_HIT,
    HIT_GROUP = HITS | INTERSECTION,
    RAY_STAGES = TRACERS | HIT_GROUP | CALLABLE,
    DERIVATIVES = FRAGMENT | COMPUTE | MESH_EXT | TASK_EXT,
};

// An instruction that some stages may not reach.
typedef struct StageLimit {
    const Instruction *instruction;
    const char *subject;
    uint32_t forbidden;
} StageLimit;

typedef struct Block {
    const Instruction *label, *merge, *terminator;
    uint32_t function;
    uint32_t enter, leave; // its span in a walk of the dominator tree; 0 if it is unreachable
    uint32_t predecessor_count;
    uint32_t visit;
} Block;

typedef struct Function {
    const Instruction *instruction;
    uint32_t first_block, block_count;
    Words callees, globals; // indices of functions, and of instructions
    VEC(StageLimit) limits;
    uint32_t forbidden; // the union of the limits
    uint32_t visit;
    uint32_t stages;              // of the entry points that name it
    uint32_t first_mode;          // one more than an index, or 0
    Map modes;                    // from each of those, with any type above it, to its offset
    const Instruction *divergent; // what maximal reconvergence would forbid
    const Instruction *repack;    // likewise: what may move invocations between subgroups
    const Instruction *interlock; // what needs an interlock mode
    const Instruction *legacy_float_mode; // what FPFastMathDefault would forbid
    const Instruction *mesh_counts[2]; // the OpSetMeshOutputsEXT with the most vertices; primitives
    bool is_called, is_active, has_absorbed;
} Function;

typedef struct EntryPoint {
    const Instruction *instruction;
    Function *function;
    const uint32_t *interface;
    uint32_t interface_count;
    uint32_t stage;
} EntryPoint;

typedef struct Mode {
    const Instruction *instruction;
    uint32_t next; // like Function.first_mode
} Mode;

// What is known of an instruction.
typedef struct Node {
    Type *type; // of its result, or the one that it declares
    const Decorations *decorations;
    unsigned block : 30; // index of the block that holds it, or 0; for OpFunction, the function's
    unsigned is_declared_forward : 1, is_non_semantic : 1;
    union {
        uint32_t visit; // of a variable, a label or a string: a stamp
        uint32_t owner; // of a parameter: one more than its function's index
        uint32_t root;  // see root_index
        uint32_t lines; // of a DebugSource: like Validator.newest_source
    };
} Node;

typedef struct Validator {
    jmp_buf escape;
    Job *job;
    Arena *arena;
    const SpirvModule *module;
    const SpirvValidation *options;
    uint32_t relaxations, limits[SPIRV_LIMIT_COUNT];
    SpirvVersion version;
    uint8_t vulkan; // the API's version, or 0
    bool is_shader, has_variable_pointers;
    uint32_t addressing, memory_model;
    uint32_t storage_only; // HOLDS bits of the widths that have no arithmetic capability
    uint32_t capabilities[SPIRV_CAPABILITY_LIMIT / 32 + 1];
    bool extensions[SPIRV_EXTENSION_COUNT];

    Node *nodes;
    Type no_type;
    VEC(Decoration) decorations;
    VEC(Function) functions;
    VEC(Block) blocks; // the first is a placeholder
    VEC(EntryPoint) entries;
    VEC(Mode) modes;
    Words globals;  // indices of the variables outside functions
    Words pointers; // indices of the instructions that variable pointers can flow through

    Map same_layouts; // pairs of struct types, memoised by memory.c
    Index unique_types, logical_types;
    Map edges;          // the branches between blocks that hold an OpPhi
    Map debug_operands; // memoised by debug_info.c
    Words line_lengths; // for each DebugSource with text: its number of lines, then their lengths
    uint32_t newest_source; // one more than where the last source starts in those, or 0
    uint32_t visit;         // the newest stamp for the `visit` fields
    uint32_t local_count;
    uint64_t steps;                    // see spirv_count_steps
    const Instruction *workgroup_size; // decorated with that built-in

    // The instruction being checked.
    const Instruction *at;
    const uint32_t *words;
    const SpirvEntry *entry; // of the extended instruction, where it is one that the grammar knows
    const Type *result;
    Function *function;
    const Type *graph; // of the latest OpGraphARM
    uint32_t block;
} Validator;

// report.c. A message may start with "[None-04633] ", which names Vulkan's rule; a name with one
// dash is one of StandaloneSpirv.
_Noreturn void spirv_fail(Validator *v, const char *format, ...) PRINTF_LIKE(2, 3);
const char *spirv_id_name(Validator *v, SpirvId id);
const char *spirv_operand_name(Validator *v, uint32_t word);
const char *spirv_describe_pattern(Validator *v, Pattern pattern);
const char *spirv_describe_stages(Validator *v, uint32_t stages);
void spirv_warn_of_unchecked(Validator *v);

#define REQUIRE(condition, ...) ((condition) ? (void)0 : spirv_fail(v, __VA_ARGS__))
#define VULKAN_REQUIRES(condition, ...) REQUIRE(!v->vulkan || (condition), __VA_ARGS__)
#define REQUIRE_CAPABILITY(name, subject) \
    REQUIRE(HAS(name), "%s needs the " #name " capability", subject)
#define HAS(name) has_capability(v, SpvCapability##name)
#define DECORATED(holder, name) (((holder)->decorations->bits & DECORATION(name)) != 0)
#define DECORATION(name) decoration_bit(SpvDecoration##name)

// The passes, and their parts.

// capabilities.c
void spirv_read_capabilities(Validator *v);
void spirv_check_opcode_needs(Validator *v);
void spirv_check_enumerant(Validator *v, SpirvKind kind, uint32_t value);
// structure.c
void spirv_read_structure(Validator *v);
// decorations.c
void spirv_read_decoration(Validator *v);
// modes.c
void spirv_read_mode_setting(Validator *v);
void spirv_check_modes(Validator *v, const EntryPoint *entry);
// flow.c
void spirv_check_flow(Validator *v);
// ids.c
void spirv_check_operands(Validator *v);
// types.c
void spirv_check_type(Validator *v);
// constants.c
void spirv_check_constant(Validator *v);
// shapes.c
void spirv_check_shape(Validator *v, uint32_t opcode, uint32_t first_word);
void spirv_check_glsl_shape(Validator *v);
// arithmetic.c
void spirv_check_arithmetic(Validator *v);
void spirv_check_conversion(Validator *v);
// composites.c
void spirv_check_composite(Validator *v);
void spirv_check_constituents(Validator *v);
// variables.c
void spirv_check_variable(Validator *v);
// memory.c
void spirv_check_memory(Validator *v);
// pointers.c
void spirv_check_pointer_operand(Validator *v, const Type *pointer);
void spirv_check_pointer_result(Validator *v);
void spirv_check_variable_pointers(Validator *v);
// images.c
void spirv_check_image_type(Validator *v, const Type *type);
void spirv_check_image(Validator *v);
// synchronisation.c
void spirv_check_atomic(Validator *v);
void spirv_check_barrier(Validator *v);
void spirv_check_group(Validator *v);
// functions.c
void spirv_check_control(Validator *v);
void spirv_check_function(Validator *v);
// cooperative.c
void spirv_check_cooperative(Validator *v);
// tensors.c
void spirv_check_tensor(Validator *v);
// extended.c
void spirv_check_import(Validator *v);
void spirv_check_extended(Validator *v);
// debug_info.c
void spirv_check_debug_info(Validator *v, uint32_t version);
// clspv.c
void spirv_check_clspv(Validator *v, uint32_t version);
// decoration_rules.c
void spirv_check_decorations(Validator *v);
// layout.c
void spirv_check_layouts(Validator *v);
// entry_points.c
void spirv_note_mesh_counts(Validator *v);
void spirv_check_entry_points(Validator *v);
// interface.c
void spirv_check_interface(Validator *v, const EntryPoint *entry);
// built_ins.c
void spirv_check_built_in_declaration(Validator *v, const Decoration *decoration);
void spirv_check_built_ins(Validator *v, const Instruction *object, const EntryPoint *entry,
                           bool is_used);

// Counts work that the module's size does not bound, as when many entry points each reach much of
// it. There is a limit on the total.
void spirv_count_steps(Validator *v, uint32_t count);

// Rules that several kinds of instruction share. `word` is one of the current instruction's.
bool spirv_matches(const Type *type, Pattern pattern);
const Type *spirv_expect(Validator *v, uint32_t word, Pattern pattern);
void spirv_expect_result(Validator *v, Pattern pattern);
void spirv_expect_type(Validator *v, uint32_t word, const Type *type);
void spirv_expect_constant(Validator *v, uint32_t word);
const Type *spirv_expect_pointer(Validator *v, uint32_t word);
void spirv_check_matrix_shapes(Validator *v, const Type *a, const Type *b, bool is_conversion);
// Returns the word after the memory operands.
uint32_t spirv_check_memory_access(Validator *v, uint32_t word, const Type *read,
                                   const Type *written, const Type *data);
void spirv_check_execution_scope(Validator *v, SpirvId scope);
uint32_t spirv_check_memory_scope(Validator *v, SpirvId scope);
void spirv_check_fast_math(Validator *v, uint32_t mask);
void spirv_limit_stages(Validator *v, uint32_t allowed, const char *subject);
void spirv_limit_storage_class(Validator *v, uint32_t storage);
// Whether a capability allows 8-bit types, or else 16-bit ones, in the storage class.
bool spirv_has_narrow_storage(const Validator *v, uint32_t storage, bool is_8);
bool spirv_has_layout(const Validator *v, uint32_t storage);
bool spirv_allows_layout(const Validator *v, uint32_t storage);
// The value of an integer constant that cannot be specialised, extended by its sign if it has one.
bool spirv_evaluate(const Validator *v, SpirvId id, uint64_t *value);
// The words of the entry point's execution mode, or null.
const uint32_t *spirv_find_mode(const Validator *v, const EntryPoint *entry, uint32_t mode);

static inline bool has_capability(const Validator *v, uint32_t capability) {
    return v->capabilities[capability / 32] >> capability % 32 & 1;
}

// 0 for a decoration that no rule looks for.
static inline uint64_t decoration_bit(uint32_t kind) {
    static const uint16_t later[] = {SpvDecorationPerPrimitiveEXT,
                                     SpvDecorationPerVertexKHR,
                                     SpvDecorationRestrictPointer,
                                     SpvDecorationAliasedPointer,
                                     SpvDecorationArrayStrideIdEXT,
                                     SpvDecorationOffsetIdEXT,
                                     SpvDecorationWeightTextureQCOM,
                                     SpvDecorationBlockMatchTextureQCOM,
                                     SpvDecorationBlockMatchSamplerQCOM,
                                     SpvDecorationPerTaskNV,
                                     SpvDecorationPerViewNV,
                                     SpvDecorationPassthroughNV,
                                     SpvDecorationNonUniform,
                                     SpvDecorationNoSignedWrap,
                                     SpvDecorationNoUnsignedWrap};
    if (kind <= SpvDecorationMaxByteOffsetId)
        return UINT64_C(1) << kind;
    for (uint32_t i = 0; i < COUNT_OF(later); i++) {
        if (later[i] == kind)
            return UINT64_C(1) << (SpvDecorationMaxByteOffsetId + 1 + i);
    }
    return 0;
}

static inline bool is_power_of_two(uint64_t value) {
    return value != 0 && (value & (value - 1)) == 0;
}

static inline uint32_t index_of(const Validator *v, const Instruction *instruction) {
    return (uint32_t)(instruction - v->module->instructions);
}

static inline Node *node_at(const Validator *v, const Instruction *instruction) {
    return &v->nodes[index_of(v, instruction)];
}

static inline const uint32_t *words_at(const Validator *v, const Instruction *instruction) {
    return spirv_words(v->module, instruction);
}

// Makes the instruction the one that an error is about.
static inline void point_at(Validator *v, const Instruction *instruction) {
    v->at = instruction;
    v->words = words_at(v, instruction);
}

static inline const Instruction *definition(Validator *v, SpirvId id) {
    const Instruction *instruction = spirv_definition(v->module, id);
    REQUIRE(instruction, "%%%u is never defined", id);
    return instruction;
}

static inline Node *node_of(Validator *v, SpirvId id) {
    return node_at(v, definition(v, id));
}

static inline uint32_t opcode_of(Validator *v, SpirvId id) {
    return definition(v, id)->opcode;
}

static inline const Type *type_of(Validator *v, SpirvId value) {
    const Instruction *instruction = definition(v, value);
    return instruction->type ? node_at(v, instruction)->type : &v->no_type;
}

static inline const Type *operand_type(Validator *v, uint32_t word) {
    return type_of(v, v->words[word]);
}

static inline bool declares_type(const Validator *v, const Instruction *instruction) {
    return !instruction->type && node_at(v, instruction)->type != &v->no_type;
}

static inline Type *type_named(Validator *v, SpirvId id) {
    const Instruction *instruction = definition(v, id);
    REQUIRE(declares_type(v, instruction), "%s is not a type", spirv_id_name(v, id));
    return node_at(v, instruction)->type;
}

static inline const char *type_name(Validator *v, const Type *type) {
    return type == &v->no_type ? "no type" : spirv_id_name(v, type->words[1]);
}

// The text of an OpString.
static inline const char *string_named(Validator *v, SpirvId id) {
    return (const char *)&words_at(v, definition(v, id))[2];
}

static inline const char *storage_name(uint32_t storage) {
    return spirv_value_name(SpvKindStorageClass, storage);
}

static inline const char *decoration_name(uint32_t kind) {
    return spirv_value_name(SpvKindDecoration, kind);
}

static inline bool is_pointer(const Type *type) {
    return type->storage != NOTHING;
}

static inline bool is_array(const Type *type) {
    return type->base != type;
}

static inline bool is_block(const Type *type) {
    return type->opcode == SpvOpTypeStruct &&
           (DECORATED(type, Block) || DECORATED(type, BufferBlock));
}

static inline bool is_variable(uint32_t opcode) {
    return opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR;
}

static inline bool is_constant(uint32_t opcode) {
    return spirv_opcode(opcode)->instruction_class == SPIRV_CLASS_CONSTANT_CREATION ||
           opcode == SpvOpConstantStringAMDX || opcode == SpvOpSpecConstantStringAMDX;
}

static inline bool is_specialisable(uint32_t opcode) {
    return (opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstantOp) ||
           opcode == SpvOpSpecConstantCompositeReplicateEXT || opcode == SpvOpSpecConstantDataKHR;
}

static inline bool is_extended(uint32_t opcode) {
    return opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR;
}

// An extended instruction's set, or SpvKindLiteralExtInstInteger if the grammar lacks either.
static inline SpirvKind extended_set(const Validator *v, const Instruction *instruction) {
    return (SpirvKind)v->module->kinds[instruction->offset + 4];
}

// Whether the opcode is beyond those that began in the core specification.
static inline bool began_in_extension(uint32_t opcode) {
    return opcode > SpvOpPtrDiff;
}

static inline bool is_stage_io(uint32_t storage) {
    return storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

static inline bool block_dominates(const Block *above, const Block *below) {
    return above->function == below->function && above->enter <= below->enter &&
           below->leave <= above->leave;
}

// One more than the index of the function being checked.
static inline uint32_t function_stamp(const Validator *v) {
    return (uint32_t)(v->function - v->functions.items) + 1;
}

// A vector whose size is a specialisation constant has any number of components.
static inline bool same_lanes(const Type *a, const Type *b) {
    return a->count == b->count || ((a->traits & b->traits & VECTOR) && (!a->count || !b->count));
}

// Whether the capabilities allow variable pointers into the storage class.
static inline bool may_vary(const Validator *v, uint32_t storage) {
    return storage == SpvStorageClassWorkgroup
               ? HAS(VariablePointers)
               : storage == SpvStorageClassStorageBuffer && v->has_variable_pointers;
}

// Whether the rules for logical pointers apply to the pointer type.
static inline bool is_logical(const Validator *v, const Type *pointer) {
    return (pointer->holds & HOLDS_POINTER) && !(v->relaxations & SPIRV_RELAX_LOGICAL_POINTERS) &&
           (v->addressing == SpvAddressingModelLogical ||
            v->addressing == SpvAddressingModelPhysicalStorageBuffer64);
}

// The type that a variable holds.
static inline const Type *stored_type(Validator *v, const Instruction *variable) {
    if (variable->opcode == SpvOpUntypedVariableKHR && variable->word_count > 4)
        return type_named(v, words_at(v, variable)[4]);
    return node_at(v, variable)->type->element;
}

// Of a pointer, or a descriptor loaded through one: the index of the variable or other instruction
// that it derives from.
static inline uint32_t root_index(Validator *v, SpirvId value) {
    const Instruction *at = definition(v, value);
    bool is_own =
        is_variable(at->opcode) || at->opcode == SpvOpFunctionParameter || is_extended(at->opcode);
    return is_own ? index_of(v, at) : node_at(v, at)->root;
}

// NOTHING unless spirv_evaluate knows the value.
static inline uint32_t constant_or_nothing(const Validator *v, SpirvId id) {
    uint64_t value;
    return spirv_evaluate(v, id, &value) ? (uint32_t)value : NOTHING;
}

#endif
