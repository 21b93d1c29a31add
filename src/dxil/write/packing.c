// Packs a signature's elements into rows of four components.
//
// Stages that are compiled apart must agree, perhaps with dxc, so the places are the ones that dxc
// gives: each element takes the first place, row by row, that DXIL's packing rules allow.
#include "dxil/write/writer.h"

#include <stdlib.h>

// Within a row, ranks rise from left to right.
typedef enum Rank { RANK_FREE, RANK_ARBITRARY, RANK_SYSTEM, RANK_GENERATED } Rank;

// Whether a row is indexed together with the one above it, and the one below.
enum { JOINED_ABOVE = 1, JOINED_BELOW = 2 };

typedef struct Row {
    uint8_t ranks[4];
    uint8_t joins, interpolation, width;
    bool has_fixed_joins; // a system value is in it
} Row;

typedef struct Grid {
    Row rows[DXIL_MAX_ROWS];
    uint32_t row_count, first_row;
} Grid;

typedef struct Item {
    DxilElement *element;
    DxilUse use;
    uint8_t width, phase;
} Item;

static Rank rank_of(DxilUse use) {
    return use == DXIL_USE_ARBITRARY   ? RANK_ARBITRARY
           : use == DXIL_USE_GENERATED ? RANK_GENERATED
                                       : RANK_SYSTEM;
}

static uint8_t joins_of(const DxilElement *element, uint32_t row) {
    return (uint8_t)((row > 0 ? JOINED_ABOVE : 0) | (row + 1 < element->rows ? JOINED_BELOW : 0));
}

static bool fits_row(const Row *row, const Item *item, uint8_t joins, uint32_t column) {
    const DxilElement *element = item->element;
    if (row->joins && (item->use == DXIL_USE_SYSTEM || item->use == DXIL_USE_GENERATED))
        return false;
    if ((row->has_fixed_joins && joins & ~row->joins) ||
        (item->use == DXIL_USE_TESS_FACTOR && row->joins & ~joins))
        return false;
    if ((row->interpolation && row->interpolation != element->interpolation) ||
        (row->width && row->width != item->width))
        return false;
    for (uint32_t i = 0; i < 4; i++) {
        Rank other = row->ranks[i], rank = rank_of(item->use);
        if (other != RANK_FREE &&
            (i < column ? other > rank : i < column + element->columns || other < rank))
            return false;
    }
    return true;
}

static void occupy(Grid *grid, const Item *item, uint32_t start, uint32_t column) {
    DxilElement *element = item->element;
    element->start_row = start;
    element->start_column = (uint8_t)column;
    for (uint32_t i = 0; i < element->rows; i++) {
        Row *row = &grid->rows[start + i];
        memset(row->ranks + column, (int)rank_of(item->use), element->columns);
        row->joins |= joins_of(element, i);
        row->interpolation = element->interpolation;
        row->width = item->width;
        row->has_fixed_joins |= item->use != DXIL_USE_ARBITRARY && item->use != DXIL_USE_CLIP_CULL;
    }
}

static bool place(Grid *grid, const Item *item) {
    const DxilElement *element = item->element;
    uint32_t first_column = item->use == DXIL_USE_TESS_FACTOR && element->rows > 1 ? 3 : 0;
    for (uint32_t start = grid->first_row; start + element->rows <= grid->row_count; start++) {
        for (uint32_t column = first_column; column + element->columns <= 4; column++) {
            uint32_t row = 0;
            while (row < element->rows &&
                   fits_row(&grid->rows[start + row], item, joins_of(element, row), column))
                row++;
            if (row == element->rows) {
                occupy(grid, item, start, column);
                return true;
            }
        }
    }
    return false;
}

// Clip and cull distances are packed into two rows of their own, and each of those is then placed
// like an element. `homes` are where the two rows went, plus one.
static bool place_distances(Grid *grid, const Grid *distances, const Item *item, uint32_t homes[2],
                            bool is_tight) {
    DxilElement *element = item->element;
    uint32_t own = element->start_row, columns = 4;
    while (is_tight && element->rows == 1 && !distances->rows[own].joins &&
           distances->rows[own].ranks[columns - 1] == RANK_FREE)
        columns--;
    for (uint32_t i = own; i < own + element->rows; i++) {
        if (homes[i])
            continue;
        DxilElement holder = {.rows = i == 0 ? element->rows : 1,
                              .columns = (uint8_t)columns,
                              .interpolation = element->interpolation};
        if (!place(grid, &(Item){&holder, DXIL_USE_CLIP_CULL, item->width, 0}))
            return false;
        for (uint32_t j = 0; j < holder.rows; j++)
            homes[i + j] = (holder.start_row + j) * 4 + holder.start_column + 1;
    }
    element->start_row = (homes[own] - 1) / 4;
    element->start_column = (uint8_t)(element->start_column + (homes[own] - 1) % 4);
    return element->rows == 1 || homes[1] == homes[0] + 4;
}

// With -pack-optimized, distances that take two rows may share both with other elements.
static bool place_in_two_rows(Grid *grid, const Item *items, uint32_t count) {
    for (uint32_t start = 0; start + 2 <= grid->row_count; start++) {
        Grid trial = *grid;
        uint32_t placed = 0;
        trial.first_row = start;
        trial.row_count = start + 2;
        while (placed < count && place(&trial, &items[placed]))
            placed++;
        if (placed == count) {
            memcpy(grid->rows, trial.rows, sizeof trial.rows);
            return true;
        }
    }
    return false;
}

// The order of -pack-optimized.
enum {
    PHASE_WHOLE_ROWS,
    PHASE_TESS_FACTORS,
    PHASE_ARBITRARY,
    PHASE_SYSTEM,
    PHASE_DISTANCES,
    PHASE_GENERATED
};

static uint8_t phase_of(const DxilElement *element, DxilUse use) {
    if (use == DXIL_USE_CLIP_CULL || use == DXIL_USE_GENERATED)
        return use == DXIL_USE_CLIP_CULL ? PHASE_DISTANCES : PHASE_GENERATED;
    if (element->columns == 4)
        return PHASE_WHOLE_ROWS;
    if (use == DXIL_USE_TESS_FACTOR && element->rows > 1)
        return PHASE_TESS_FACTORS;
    return use == DXIL_USE_ARBITRARY ? PHASE_ARBITRARY : PHASE_SYSTEM;
}

static uint32_t sort_key(const Item *item) {
    const DxilElement *element = item->element;
    return (uint32_t)item->phase << 24 | (uint32_t)element->interpolation << 16 |
           (DXIL_MAX_ROWS - element->rows) << 8 | (4U - element->columns);
}

static int compare_items(const void *left, const void *right) {
    const Item *a = left, *b = right;
    if (sort_key(a) != sort_key(b))
        return sort_key(a) < sort_key(b) ? -1 : 1;
    return a->element < b->element ? -1 : 1;
}

// Returns the element that does not fit, or null.
static const DxilElement *pack_stream(Item *items, uint32_t count, bool is_optimised) {
    Grid grid = {.row_count = DXIL_MAX_ROWS}, distances = {.row_count = 2};
    uint32_t homes[2] = {0};
    if (is_optimised && count > 1)
        qsort(items, count, sizeof *items, compare_items);
    uint32_t distance_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        distance_count += items[i].use == DXIL_USE_CLIP_CULL;
        if (items[i].use == DXIL_USE_CLIP_CULL && !place(&distances, &items[i]))
            return items[i].element;
    }
    for (uint32_t i = 0; i < count;) {
        const Item *item = &items[i];
        bool is_distance = item->use == DXIL_USE_CLIP_CULL;
        bool takes_all = is_distance && is_optimised && distances.rows[0].joins;
        bool fits;
        if (takes_all)
            fits = place_in_two_rows(&grid, item, distance_count);
        else if (is_distance)
            fits = place_distances(&grid, &distances, item, homes, is_optimised);
        else
            fits = place(&grid, item);
        if (!fits)
            return item->element;
        i += takes_all ? distance_count : 1;
    }
    return NULL;
}

void dxil_pack_signature(Job *job, DxilSignature *signature, const char *uses, DxilPoint point,
                         bool is_optimised, bool has_native_16_bit) {
    Item *items = NEW_ARRAY(&job->arena, Item, signature->count);
    const DxilElement *misfit = NULL;
    for (uint32_t stream = 0, next_row = 0; stream < DXIL_MAX_STREAMS && !misfit; stream++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < signature->count; i++) {
            DxilElement *element = &signature->items[i];
            DxilUse use = (DxilUse)uses[i];
            bool is_narrow = dxil_is_half(element->component) ||
                             element->component == DXIL_COMPONENT_I16 ||
                             element->component == DXIL_COMPONENT_U16;
            if (element->stream != stream || use == DXIL_USE_NOT_PACKED || use == DXIL_USE_SHADOW)
                continue;
            if (use != DXIL_USE_TARGET && point != DXIL_POINT_VERTEX_IN) {
                items[count++] = (Item){element, use, is_narrow && has_native_16_bit ? 16 : 32,
                                        phase_of(element, use)};
                continue;
            }
            element->start_row = use == DXIL_USE_TARGET ? element->indices[0] : next_row;
            next_row += element->rows;
            if (next_row > DXIL_MAX_ROWS && !misfit)
                misfit = element;
        }
        if (!misfit && count > 0)
            misfit = pack_stream(items, count, is_optimised);
    }
    bool is_distance = misfit && (misfit->semantic == DXIL_SEMANTIC_CLIP_DISTANCE ||
                                  misfit->semantic == DXIL_SEMANTIC_CULL_DISTANCE);
    if (misfit)
        job_error(job, misfit->loc, "'%s' does not fit in the %s",
                  atom_text(&job->atoms, misfit->name),
                  is_distance ? "two rows of clip and cull distances" : "signature's 32 rows");
}
