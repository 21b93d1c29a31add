// What a library's RDAT part says of its functions.
#ifndef UMBER_DXIL_CONTAINER_RUNTIME_READ_H
#define UMBER_DXIL_CONTAINER_RUNTIME_READ_H

#include "base/job.h"

typedef struct DxilExport {
    Atom name;
    uint32_t stage; // a Stage, or STAGE_COUNT for a work graph's node
    uint64_t features;
    Words resources; // indices in dxil_class_order, which have not been checked
} DxilExport;

typedef VEC(DxilExport) DxilExports;

DxilExports dxil_read_exports(Job *job, Str runtime_part);

#endif
