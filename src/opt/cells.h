// Divides a function's variables into cells, for promotion.
//
// A variable is a tree of cells. A struct or array is split into its parts as far as that helps,
// and each leaf then either becomes a value, or stays in memory as a variable of its own. Vectors
// and matrices are always leaves, whose parts are read and written with `extract` and `insert`.
#ifndef UMBER_OPT_CELLS_H
#define UMBER_OPT_CELLS_H

#include "opt/rewrite.h"

typedef enum CellKind { CELL_VALUE, CELL_MEMORY, CELL_SPLIT } CellKind;

typedef struct Cell {
    const IrType *type;
    IrValue variable;
    uint32_t parent, first_part; // 0 where there is none
    uint32_t owner;              // the leaf that it is in, or else itself
    uint8_t kind;                // CellKind
    uint8_t stores;              // to the whole of it: 0, 1, or 2 for anything that needs a merge
    bool has_busy_part;          // a part is stored to, or stays in memory
    // The rest is promotion's.
    IrValue value; // what a value holds now, or the new variable of what stays in memory
    IrValue last_load, last_store;
    uint32_t loop_depth; // of the variable
    // A debugger is told of a change to a value by a note that `shown_cell`, which is this or a
    // whole around it, is the variable `shown_as`.
    uint32_t shown_cell, shown_as;
    bool is_unfollowed; // it is never read, so its changes are not merged
} Cell;

typedef struct Cells {
    VEC(Cell) all;      // from 1; a part comes after its whole
    uint32_t *pointees; // for each instruction, the cell that it points to or into, or 0
} Cells;

// In scratch memory. Returns false if every variable stays as it is.
bool opt_find_cells(Optimiser *optimiser, const IrFunction *function, Cells *cells);

#endif
