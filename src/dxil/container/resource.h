// The resources that a DXIL module declares, and the views that its handles give of them.
#ifndef UMBER_DXIL_CONTAINER_RESOURCE_H
#define UMBER_DXIL_CONTAINER_RESOURCE_H

#include "dxil/bitcode/module.h"

#define DXIL_UNBOUND UINT32_MAX // a register or row that was not assigned, or a count with no limit

typedef enum DxilComponent {
#define COMPONENT(id, ...) DXIL_COMPONENT_##id,
#include "dxil/container/components.def"
#undef COMPONENT
    DXIL_COMPONENT_COUNT
} DxilComponent;

typedef struct DxilComponentRow {
    char name[10];
    char kind; // 's', 'u' or 'f'
    uint8_t bits, number;
} DxilComponentRow;

extern const DxilComponentRow dxil_components[DXIL_COMPONENT_COUNT];

static inline bool dxil_is_half(DxilComponent component) {
    return dxil_components[component].kind == 'f' && dxil_components[component].bits == 16;
}

typedef enum DxilResourceClass {
    DXIL_SRV,
    DXIL_UAV,
    DXIL_CBV,
    DXIL_SAMPLER,
    DXIL_CLASS_COUNT
} DxilResourceClass;

extern const char dxil_register_letters[DXIL_CLASS_COUNT];
// The order in which the container's parts list resources.
extern const uint8_t dxil_class_order[DXIL_CLASS_COUNT];

typedef enum DxilResourceKind {
#define KIND(id, ...) DXIL_KIND_##id,
#include "dxil/container/kinds.def"
#undef KIND
    DXIL_KIND_COUNT
} DxilResourceKind;

typedef enum DxilKindProperty {
    DXIL_TYPED = 1 << 0, // it holds texels
    DXIL_ARRAYED = 1 << 1,
    DXIL_MULTISAMPLED = 1 << 2,
    DXIL_FEEDBACK = 1 << 3,
} DxilKindProperty;

typedef struct DxilKindRow {
    char name[13];          // empty for one that a listing names by its access
    uint8_t reflected_kind; // UmberResourceKind
    uint8_t dimension;      // UmberDimension
    uint8_t properties;     // DxilKindProperty bits
} DxilKindRow;

extern const DxilKindRow dxil_kinds[DXIL_KIND_COUNT];

static inline bool dxil_is_typed(DxilResourceKind kind) {
    return dxil_kinds[kind].properties & DXIL_TYPED;
}

static inline bool dxil_is_multisampled(DxilResourceKind kind) {
    return dxil_kinds[kind].properties & DXIL_MULTISAMPLED;
}

static inline bool dxil_is_feedback(DxilResourceKind kind) {
    return dxil_kinds[kind].properties & DXIL_FEEDBACK;
}

typedef enum DxilResourceFlags {
    DXIL_RESOURCE_COHERENT = 1 << 0,
    DXIL_RESOURCE_COUNTER = 1 << 1,
    DXIL_RESOURCE_ORDERED = 1 << 2,
    DXIL_RESOURCE_ATOMIC_64 = 1 << 4,
    DXIL_RESOURCE_REORDER_COHERENT = 1 << 5,
    DXIL_RESOURCE_COMPARISON = 1 << 7, // not one of the format's
} DxilResourceFlags;

// What a handle is a view of.
typedef struct DxilView {
    uint8_t resource_class; // DxilResourceClass
    uint8_t kind;           // DxilResourceKind
    uint8_t component;      // DxilComponent, of a texel
    uint8_t lanes;          // likewise
    uint8_t flags;          // DxilResourceFlags
    uint8_t alignment_log;  // of a structured buffer's element
    uint32_t samples;
    uint32_t size; // a structured buffer's stride, a constant buffer's size, or a feedback type
} DxilView;

// The tags of a view's properties in metadata.
enum {
    DXIL_VIEW_COMPONENT,
    DXIL_VIEW_STRIDE,
    DXIL_VIEW_FEEDBACK,
    DXIL_VIEW_ATOMIC_64,
    DXIL_VIEW_REORDER_COHERENT
};

// The two words of annotateHandle's properties.
void dxil_encode_view(const DxilView *view, uint32_t words[2]);

typedef struct DxilResource {
    DxilView view;
    Atom name;
    SourceLoc loc;
    uint32_t space, first, count;
    BcValue symbol; // a pointer to its type: undefined, or in a library, from its variable
} DxilResource;

static inline uint32_t dxil_last_register(const DxilResource *resource) {
    return resource->count == DXIL_UNBOUND ? DXIL_UNBOUND : resource->first + resource->count - 1;
}

#endif
