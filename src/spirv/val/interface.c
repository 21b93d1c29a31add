// The variables that an entry point lists: their locations, and their decorations for its stage.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

enum { MAX_LOCATIONS = 4096, COMPONENTS = 4 }; // no device has nearly as many locations

typedef struct Interface {
    Validator *v;
    const EntryPoint *entry;
    Map taken;     // from a space and a location to the mask of its components
    Map built_ins; // from a storage class and a built-in
    Map counts;    // of the variables in each storage class
    uint32_t shared_blocks, shared_others, shared_aliased;
} Interface;

// Where a value goes. Each storage class has separate spaces for patches, blend sources and
// streams.
typedef struct Slot {
    uint32_t storage, space;
    uint64_t location;
    uint32_t component;
} Slot;

static void take(Interface *interface, const Slot *slot, uint64_t location, uint32_t mask) {
    Validator *v = interface->v;
    if (location >= MAX_LOCATIONS)
        return;
    uint64_t key = (uint64_t)slot->storage << 32 | slot->space << 16 | location;
    uint32_t taken = map_get(&interface->taken, key);
    REQUIRE(!(taken & mask), "[%s] this variable overlaps another at location %u",
            slot->storage == SpvStorageClassInput    ? "OpEntryPoint-08721"
            : slot->storage == SpvStorageClassOutput ? "OpEntryPoint-08722"
                                                     : "TileImageEXT-08723",
            (uint32_t)location);
    map_put(&v->job->scratch, &interface->taken, key, taken | mask);
}

// Takes the locations of a value, and moves the slot past them.
static void assign(Interface *interface, Slot *slot, const Type *type) {
    Validator *v = interface->v;
    spirv_count_steps(v, 1);
    if (is_array(type) || (type->traits & MATRIX) || type->members) {
        uint32_t count = type->members ? type->count : max_u32(type->count, 1);
        for (uint32_t i = 0; i < count && slot->location < MAX_LOCATIONS; i++) {
            uint64_t before = slot->location;
            REQUIRE(!type->members || !DECORATED(&type->members[i], Location),
                    "[Location-04918] only the members of a block without a Location can have one");
            assign(interface, slot, type->members ? type->members[i].type : type->element);
            if (slot->location == before)
                slot->location++; // an empty struct must not make this loop long
        }
        return;
    }
    bool is_tile = slot->storage == SpvStorageClassTileImageEXT;
    REQUIRE(spirv_matches(type, NUMBER | LANES) || (type->holds & HOLDS_ADDRESS) || is_tile,
            "%s cannot have a location", type_name(v, type));
    uint32_t left = is_tile
                        ? COMPONENTS
                        : min_u32(max_u32(type->count, 1), COMPONENTS) * (type->width > 32 ? 2 : 1);
    for (uint32_t first = slot->component % COMPONENTS; left; first = 0) {
        uint32_t here = min_u32(left, COMPONENTS - first);
        take(interface, slot, slot->location++, ((1U << here) - 1) << first);
        left -= here;
    }
}

static void assign_block(Interface *interface, Slot slot, const Type *type) {
    Validator *v = interface->v;
    REQUIRE(type->members, "[Location-04916] this variable needs a Location");
    REQUIRE(DECORATED(type, Block),
            "[Location-04917] this variable needs a Location, because it is not a block");
    uint32_t space = slot.space;
    for (uint32_t i = 0; i < type->count; i++) {
        const Member *member = &type->members[i];
        REQUIRE(DECORATED(member, Location),
                "[Location-04919] the variable has no Location, so member %u needs one", i);
        slot.space = space | DECORATED(member, Patch);
        slot.location = member->decorations->location;
        slot.component = member->decorations->component;
        assign(interface, &slot, member->type);
    }
}

// Whether the variable has an outer array with an element for each vertex or primitive.
static bool is_arrayed(const Node *node, uint32_t stage) {
    bool is_input = node->type->storage == SpvStorageClassInput;
    if (stage == TESS_CONTROL || (stage == TESS_EVALUATION && is_input))
        return !DECORATED(node, Patch);
    if (stage & MESH)
        return !is_input && !DECORATED(node, PerTaskNV);
    return is_input && (stage == GEOMETRY || (stage == FRAGMENT && DECORATED(node, PerVertexKHR)));
}

static void check_locations(Interface *interface, const Node *node, const Type *type) {
    Validator *v = interface->v;
    uint32_t stage = interface->entry->stage;
    const Decorations *decorations = node->decorations;
    Slot slot = {node->type->storage,
                 (decorations->stream & UINT8_MAX) * 4U | (decorations->index != 0) * 2U |
                     DECORATED(node, Patch),
                 decorations->location, decorations->component};
    if (DECORATED(node, BuiltIn) || !(stage & (VERTEX | TESSELLATION | GEOMETRY | FRAGMENT)))
        return;
    REQUIRE(!DECORATED(node, Index) || stage == FRAGMENT,
            "only a fragment shader's output can have an Index");
    if (is_arrayed(node, stage) && is_array(type))
        type = type->element;
    if (type->has_built_ins)
        return;
    if (DECORATED(node, Location))
        assign(interface, &slot, type);
    else
        assign_block(interface, slot, type);
}

static void check_interpolation(Validator *v, const Node *node, const Type *type, uint32_t stage) {
    bool is_input = node->type->storage == SpvStorageClassInput;
    uint64_t qualifiers =
        DECORATION(Flat) | DECORATION(NoPerspective) | DECORATION(Sample) | DECORATION(Centroid);
    if (node->decorations->bits & qualifiers) {
        REQUIRE(stage != FRAGMENT || is_input,
                "[Flat-06201] a fragment shader's output is not interpolated");
        REQUIRE(stage != VERTEX || !is_input,
                "[Flat-06202] a vertex shader's input is not interpolated");
    }
    REQUIRE(stage != FRAGMENT || !is_input || DECORATED(node, Flat) ||
                !(spirv_matches(type, INT | LANES) || spirv_matches(type, FLOAT | SCALAR | BITS64)),
            "[Flat-04744] a fragment shader's input of integers or 64-bit floats must be Flat");
    if (DECORATED(node, PerVertexKHR)) {
        REQUIRE(stage == FRAGMENT,
                "[PerVertexKHR-06777] only a fragment shader's input can be PerVertexKHR");
        REQUIRE(is_array(type), "[Input-06778] a PerVertexKHR input must be an array");
    }
}

static void note_built_in(Interface *interface, uint32_t storage, uint32_t built_in) {
    Validator *v = interface->v;
    uint64_t key = (uint64_t)storage << 32 | built_in;
    REQUIRE(!map_get(&interface->built_ins, key), "[%s] the entry point has %s twice",
            built_in == SpvBuiltInCullPrimitiveEXT ? "CullPrimitiveEXT-CullPrimitiveEXT-10591"
            : storage == SpvStorageClassInput      ? "OpEntryPoint-09658"
                                                   : "OpEntryPoint-09659",
            spirv_value_name(SpvKindBuiltIn, built_in));
    map_put(&v->job->scratch, &interface->built_ins, key, 1);
}

static void check_for_vulkan(Interface *interface, const Node *node, const Type *type) {
    Validator *v = interface->v;
    const Type *block = type->base;
    REQUIRE(!(type->holds & HOLDS_ADDRESS),
            "[Input-09557] an input or output cannot hold a PhysicalStorageBuffer pointer");
    REQUIRE(!(type->holds & HOLDS_BFLOAT16),
            "[OpTypeFloat-10370] an input or output cannot hold BFloat16");
    REQUIRE(!(type->holds & (HOLDS_FLOAT8 | HOLDS_MICROSCALING)),
            "[OpTypeFloat-10823] an input or output cannot hold floats of 8 bits or fewer");
    REQUIRE(!block->has_built_ins || DECORATED(block, Block),
            "[Location-04919] a struct of built-ins must be a Block");
    if (DECORATED(node, BuiltIn))
        note_built_in(interface, node->type->storage, node->decorations->built_in);
    for (uint32_t i = 0; block->has_built_ins && i < block->count; i++)
        note_built_in(interface, node->type->storage, block->members[i].decorations->built_in);
    check_interpolation(v, node, type, interface->entry->stage);
    check_locations(interface, node, type);
}

static uint32_t count_one(Interface *interface, uint64_t key) {
    uint32_t count = map_get(&interface->counts, key) + 1;
    map_put(&interface->v->job->scratch, &interface->counts, key, count);
    return count;
}

static void check_stage_variable(Interface *interface, const Node *node, const Type *type) {
    Validator *v = interface->v;
    uint32_t stage = interface->entry->stage;
    bool is_input = node->type->storage == SpvStorageClassInput;
    REQUIRE(
        !type->base->has_built_ins || count_one(interface, node->type->storage) == 1 ||
            (stage & MESH),
        "an entry point can have only one block of built-ins for its inputs, and one for its outputs");
    if (DECORATED(node, PerPrimitiveEXT) && HAS(MeshShadingEXT))
        REQUIRE(
            stage != (is_input ? MESH_EXT : FRAGMENT),
            "[%s] PerPrimitiveEXT is for a mesh shader's outputs and a fragment shader's inputs",
            is_input ? "PrimitiveId-PrimitiveId-04336" : "");
    REQUIRE(stage != MESH_EXT || is_input || is_array(type),
            "a mesh shader's output must be an array");
    if (v->vulkan)
        check_for_vulkan(interface, node, type);
}

static void check_other_variable(Interface *interface, const Node *node, const Type *type) {
    static const struct {
        uint32_t storage;
        char rule[32];
    } singles[] = {
        {SpvStorageClassPushConstant, "OpVariable-06673"},
        {SpvStorageClassIncomingRayPayloadKHR, "IncomingRayPayloadKHR-04700"},
        {SpvStorageClassHitAttributeKHR, "HitAttributeKHR-04702"},
        {SpvStorageClassIncomingCallableDataKHR, "IncomingCallableDataKHR-04706"},
        {SpvStorageClassTaskPayloadWorkgroupEXT, ""},
    };
    Validator *v = interface->v;
    uint32_t storage = node->type->storage;
    for (size_t i = 0; i < COUNT_OF(singles); i++) {
        if (singles[i].storage == storage && (v->vulkan || !*singles[i].rule))
            REQUIRE(count_one(interface, storage) == 1 ||
                        (storage == SpvStorageClassPushConstant && HAS(PushConstantBanksNV)),
                    "[%s] an entry point can have only one variable in %s", singles[i].rule,
                    storage_name(storage));
    }
    if (storage == SpvStorageClassTileImageEXT && v->vulkan) {
        REQUIRE(DECORATED(node, Location), "[TileImageEXT-08723] a tile image needs a Location");
        check_locations(interface, node, type);
    } else if (storage == SpvStorageClassWorkgroup) {
        bool is_laid_out = type->members && DECORATED(type, Block);
        REQUIRE(is_laid_out || v->at->opcode == SpvOpVariable || !v->is_shader,
                "an untyped Workgroup variable must be a Block");
        if (is_laid_out)
            REQUIRE_CAPABILITY(WorkgroupMemoryExplicitLayoutKHR, "a Block in Workgroup");
        if (v->at->opcode != SpvOpVariable)
            return;
        interface->shared_blocks += is_laid_out;
        interface->shared_others += !is_laid_out;
        interface->shared_aliased += is_laid_out && DECORATED(node, Aliased);
    }
}

void spirv_check_interface(Validator *v, const EntryPoint *entry) {
    Interface interface = {.v = v, .entry = entry};
    ArenaMark mark = arena_mark(&v->job->scratch);
    uint32_t stamp = ++v->visit;
    for (uint32_t i = 0; i < entry->interface_count; i++) {
        point_at(v, definition(v, entry->interface[i]));
        Node *node = node_at(v, v->at);
        if (node->visit == stamp)
            continue;
        node->visit = stamp;
        const Type *type = stored_type(v, v->at);
        if (is_stage_io(node->type->storage))
            check_stage_variable(&interface, node, type);
        else
            check_other_variable(&interface, node, type);
        spirv_check_built_ins(v, v->at, entry, false);
    }
    point_at(v, entry->instruction);
    REQUIRE(!interface.shared_blocks || !interface.shared_others,
            "either all of an entry point's Workgroup variables are blocks, or none is");
    REQUIRE(interface.shared_blocks <= 1 || interface.shared_aliased == interface.shared_blocks,
            "an entry point's Workgroup blocks share their memory, so each must be Aliased");
    arena_rewind(&v->job->scratch, mark);
}
