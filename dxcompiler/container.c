// Opens containers, and finds their parts.
#include "container.h"

HRESULT container_open(Heap *heap, DxcBuffer bytes, Container *container) {
    *container =
        (Container){.parts = umber_split_container(heap_context(heap), bytes.data, bytes.size)};
    HRESULT status = status_of(container->parts, E_INVALIDARG);
    if (status < 0) {
        container_close(container);
        return status;
    }
    const UmberOutput *whole = umber_result_find_output(container->parts, UMBER_OUTPUT_OBJECT);
    container->bytes = (DxcBuffer){whole->data, whole->size, NO_CODE_PAGE};
    container->is_from_pdb = whole->data != bytes.data;
    while (umber_result_part(container->parts, container->part_count))
        container->part_count++;
    return S_OK;
}

void container_close(Container *container) {
    umber_result_destroy(container->parts);
    *container = (Container){0};
}

uint32_t container_kind(const char *tag) {
    const uint8_t *bytes = (const uint8_t *)tag;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

uint32_t container_find(const Container *container, uint32_t kind) {
    uint32_t index = 0;
    while (index < container->part_count &&
           container_kind(umber_result_part(container->parts, index)->tag) != kind)
        index++;
    return index;
}
