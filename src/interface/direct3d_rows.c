// Packs a signature's elements into rows of four components.
//
// Stages that are compiled apart must agree, perhaps with dxc, so the places are the ones that dxc
// gives: each element takes the first place, row by row, that Direct3D's packing rules allow.
#include "interface/direct3d.h"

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
    Row rows[DIRECT3D_MAX_ROWS];
    uint32_t row_count, first_row;
} Grid;

static Rank rank_of(SemanticUse use) {
    return use == USE_ARBITRARY   ? RANK_ARBITRARY
           : use == USE_GENERATED ? RANK_GENERATED
                                  : RANK_SYSTEM;
}

static uint8_t joins_of(const RowClaim *claim, uint32_t row) {
    return (uint8_t)((row > 0 ? JOINED_ABOVE : 0) | (row + 1 < claim->rows ? JOINED_BELOW : 0));
}

static bool fits_row(const Row *row, const RowClaim *claim, uint8_t joins, uint32_t column) {
    if (row->joins && (claim->use == USE_SYSTEM || claim->use == USE_GENERATED))
        return false;
    if ((row->has_fixed_joins && joins & ~row->joins) ||
        (claim->use == USE_TESS_FACTOR && row->joins & ~joins))
        return false;
    if ((row->interpolation && row->interpolation != claim->interpolation) ||
        (row->width && row->width != claim->width))
        return false;
    for (uint32_t i = 0; i < 4; i++) {
        Rank other = row->ranks[i], rank = rank_of(claim->use);
        if (other != RANK_FREE &&
            (i < column ? other > rank : i < column + claim->columns || other < rank))
            return false;
    }
    return true;
}

static void occupy(Grid *grid, RowClaim *claim, uint32_t start, uint32_t column) {
    claim->start_row = start;
    claim->start_column = (uint8_t)column;
    for (uint32_t i = 0; i < claim->rows; i++) {
        Row *row = &grid->rows[start + i];
        memset(row->ranks + column, (int)rank_of(claim->use), claim->columns);
        row->joins |= joins_of(claim, i);
        row->interpolation = claim->interpolation;
        row->width = claim->width;
        row->has_fixed_joins |= claim->use != USE_ARBITRARY && claim->use != USE_CLIP_CULL;
    }
}

static bool place(Grid *grid, RowClaim *claim) {
    uint32_t first_column = claim->use == USE_TESS_FACTOR && claim->rows > 1 ? 3 : 0;
    for (uint32_t start = grid->first_row; start + claim->rows <= grid->row_count; start++) {
        for (uint32_t column = first_column; column + claim->columns <= 4; column++) {
            uint32_t row = 0;
            while (row < claim->rows &&
                   fits_row(&grid->rows[start + row], claim, joins_of(claim, row), column))
                row++;
            if (row == claim->rows) {
                occupy(grid, claim, start, column);
                return true;
            }
        }
    }
    return false;
}

// Where one of the two rows of distances went.
typedef struct Home {
    bool is_placed;
    uint32_t row, column;
} Home;

// Clip and cull distances are packed into two rows of their own, and each of those is then placed
// like an element.
static bool place_distances(Grid *grid, const Grid *distances, RowClaim *claim, Home homes[2],
                            bool is_tight) {
    uint32_t own = claim->start_row, columns = 4;
    while (is_tight && claim->rows == 1 && !distances->rows[own].joins &&
           distances->rows[own].ranks[columns - 1] == RANK_FREE)
        columns--;
    for (uint32_t i = own; i < own + claim->rows; i++) {
        if (homes[i].is_placed)
            continue;
        RowClaim holder = *claim;
        holder.rows = i == 0 ? claim->rows : 1;
        holder.columns = (uint8_t)columns;
        if (!place(grid, &holder))
            return false;
        for (uint32_t j = 0; j < holder.rows; j++)
            homes[i + j] = (Home){true, holder.start_row + j, holder.start_column};
    }
    claim->start_row = homes[own].row;
    claim->start_column = (uint8_t)(claim->start_column + homes[own].column);
    return claim->rows == 1 ||
           (homes[1].row == homes[0].row + 1 && homes[1].column == homes[0].column);
}

// With -pack-optimized, distances that take two rows may share both with other elements.
static bool place_in_two_rows(Grid *grid, RowClaim **claims, uint32_t count) {
    for (uint32_t start = 0; start + 2 <= grid->row_count; start++) {
        Grid trial = *grid;
        uint32_t placed = 0;
        trial.first_row = start;
        trial.row_count = start + 2;
        while (placed < count && place(&trial, claims[placed]))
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

static uint32_t phase_of(const RowClaim *claim) {
    SemanticUse use = claim->use;
    if (use == USE_CLIP_CULL || use == USE_GENERATED)
        return use == USE_CLIP_CULL ? PHASE_DISTANCES : PHASE_GENERATED;
    if (claim->columns == 4)
        return PHASE_WHOLE_ROWS;
    if (use == USE_TESS_FACTOR && claim->rows > 1)
        return PHASE_TESS_FACTORS;
    return use == USE_ARBITRARY ? PHASE_ARBITRARY : PHASE_SYSTEM;
}

static uint32_t sort_key(const RowClaim *claim) {
    return phase_of(claim) << 24 | (uint32_t)claim->interpolation << 16 |
           (DIRECT3D_MAX_ROWS - claim->rows) << 8 | (4U - claim->columns);
}

static int compare_claims(const void *left, const void *right) {
    const RowClaim *a = *(RowClaim *const *)left, *b = *(RowClaim *const *)right;
    if (sort_key(a) != sort_key(b))
        return sort_key(a) < sort_key(b) ? -1 : 1;
    return a < b ? -1 : 1;
}

static const RowClaim *pack_stream(RowClaim **claims, uint32_t count, bool is_optimised) {
    Grid grid = {.row_count = DIRECT3D_MAX_ROWS}, distances = {.row_count = 2};
    Home homes[2] = {0};
    if (is_optimised && count > 1)
        qsort(claims, count, sizeof(RowClaim *), compare_claims);
    uint32_t distance_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        distance_count += claims[i]->use == USE_CLIP_CULL;
        if (claims[i]->use == USE_CLIP_CULL && !place(&distances, claims[i]))
            return claims[i];
    }
    for (uint32_t i = 0; i < count;) {
        RowClaim *claim = claims[i];
        bool is_distance = claim->use == USE_CLIP_CULL;
        bool takes_all = is_distance && is_optimised && distances.rows[0].joins;
        bool fits;
        if (takes_all)
            fits = place_in_two_rows(&grid, claims + i, distance_count);
        else if (is_distance)
            fits = place_distances(&grid, &distances, claim, homes, is_optimised);
        else
            fits = place(&grid, claim);
        if (!fits)
            return claim;
        i += takes_all ? distance_count : 1;
    }
    return NULL;
}

const RowClaim *direct3d_pack_rows(Arena *arena, RowClaim *claims, uint32_t count, Point point,
                                   bool is_optimised) {
    RowClaim **packed = NEW_ARRAY(arena, RowClaim *, count);
    const RowClaim *misfit = NULL;
    for (uint32_t stream = 0, next_row = 0; stream < DIRECT3D_MAX_STREAMS && !misfit; stream++) {
        uint32_t packed_count = 0;
        for (RowClaim *claim = claims; claim < claims + count; claim++) {
            if (claim->stream != stream || claim->use == USE_NOT_PACKED || claim->use == USE_SHADOW)
                continue;
            if (claim->use != USE_TARGET && point != VERTEX_IN) {
                packed[packed_count++] = claim;
                continue;
            }
            if (claim->use != USE_TARGET)
                claim->start_row = next_row;
            next_row += claim->rows;
            if (next_row > DIRECT3D_MAX_ROWS && !misfit)
                misfit = claim;
        }
        if (!misfit && packed_count > 0)
            misfit = pack_stream(packed, packed_count, is_optimised);
    }
    return misfit;
}
