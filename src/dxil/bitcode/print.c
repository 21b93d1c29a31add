// Prints a module in LLVM 3.7's assembly language. An unnamed value's `mark` is its number.
#include "base/number.h"
#include "dxil/bitcode/module.h"

#include <math.h>

// Names, types and constants are spelt out at each use, so a small module could have a vast
// listing.
enum { LISTING_ALLOWANCE = 4 << 20, LISTING_PER_OPERAND = 1 << 10, COMMENT_COLUMN = 50 };

typedef struct Printer {
    Text *out;
    BcModule *module;
    Job *job;
    BcCommenter *commenter;
    uint64_t limit; // of the length of `out`
    Map node_numbers, group_numbers, seen_types;
    Words nodes, groups;
    VEC(const BcType *) structs;
} Printer;

static const char binary_names[][2][5] = {
    {"add", "fadd"},  {"sub", "fsub"},  {"mul", "fmul"}, {"udiv", "udiv"}, {"sdiv", "fdiv"},
    {"urem", "urem"}, {"srem", "frem"}, {"shl", "shl"},  {"lshr", "lshr"}, {"ashr", "ashr"},
    {"and", "and"},   {"or", "or"},     {"xor", "xor"}};
static const char cast_names[][14] = {"trunc",    "zext",    "sext",         "fptoui", "fptosi",
                                      "uitofp",   "sitofp",  "fptrunc",      "fpext",  "ptrtoint",
                                      "inttoptr", "bitcast", "addrspacecast"};
static const char predicate_names[BC_SLE + 1][6] = {
    "false", "oeq", "ogt", "oge", "olt", "ole", "one",  "ord",          "uno",
    "ueq",   "ugt", "uge", "ult", "ule", "une", "true", [BC_EQ] = "eq", "ne",
    "ugt",   "uge", "ult", "ule", "sgt", "sge", "slt",  "sle"};
static const char atomic_names[][5] = {"xchg", "add", "sub", "and",  "nand", "or",
                                       "xor",  "max", "min", "umax", "umin"};
static const char op_names[][15] = {
#define OP(id, op_class, mnemonic) mnemonic,
#include "dxil/bitcode/ops.def"
#undef OP
};
// clang-format off
static const char attribute_names[][16] = {
    "", "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest",
    "noalias", "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline",
    "nonlazybind", "noredzone", "noreturn", "nounwind", "optsize", "readnone", "readonly",
    "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq", "sspstrong", "sret",
    [34] = "zeroext", [37] = "optnone", [39] = "nonnull", [41] = "dereferenceable",
    [43] = "convergent", [45] = "argmemonly"};
// clang-format on

static bool is_float(const BcType *type) {
    return bc_lane_type(type)->kind == BC_TYPE_FLOAT;
}

const char *bc_mnemonic(const BcModule *module, BcValue instruction) {
    const BcValueInfo *info = bc_info(module, instruction);
    if (info->op == BC_BINARY || info->op == BC_CONSTANT_BINARY)
        return binary_names[info->detail][is_float(info->type)];
    if (info->op == BC_COMPARE)
        return bc_compares_floats(info->detail) ? "fcmp" : "icmp";
    return info->op == BC_CAST || info->op == BC_CONSTANT_CAST ? cast_names[info->detail]
                                                               : op_names[info->op];
}

// Names, types and values

static void check_length(const Printer *printer) {
    if (printer->out->length > printer->limit)
        job_fatal(printer->job, 0,
                  "the listing passes the limit of %llu bytes for a module of this size",
                  (unsigned long long)printer->limit);
}

static void put_escaped(Text *out, uint8_t byte) {
    if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
        text_format(out, "\\%02X", byte);
    else
        text_putc(out, (char)byte);
}

static void put_quoted(Printer *printer, Atom atom) {
    Str text = atom_str(&printer->job->atoms, atom);
    check_length(printer);
    text_putc(printer->out, '"');
    for (size_t i = 0; i < text.length; i++)
        put_escaped(printer->out, (uint8_t)text.data[i]);
    text_putc(printer->out, '"');
}

static void put_name(Printer *printer, const char *sigil, Atom atom) {
    Str name = atom_str(&printer->job->atoms, atom);
    bool is_plain =
        name.length > 0 && !char_is_digit(name.data[0]) &&
        strspn(name.data, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-") ==
            name.length;
    text_puts(printer->out, sigil);
    if (is_plain)
        text_append(printer->out, name);
    else
        put_quoted(printer, atom);
}

static void put_type(Printer *printer, const BcType *type);

static void put_members(Printer *printer, const BcType *type) {
    const char *open = type->count > 0 ? "{ " : "{", *close = type->count > 0 ? " }" : "}";
    bool is_function = type->kind == BC_TYPE_FUNCTION;
    text_puts(printer->out, type->is_packed ? "<" : "");
    text_puts(printer->out, is_function ? " (" : open);
    for (uint32_t i = 0; i < type->count; i++) {
        text_puts(printer->out, i > 0 ? ", " : "");
        put_type(printer, type->members[i]);
    }
    text_puts(printer->out, is_function ? ")" : close);
    text_puts(printer->out, type->is_packed ? ">" : "");
}

static void put_type(Printer *printer, const BcType *type) {
    static const char *const names[] = {
        [BC_TYPE_VOID] = "void", [BC_TYPE_LABEL] = "label", [BC_TYPE_METADATA] = "metadata"};
    static const char floats[][7] = {"half", "float", "double"};
    check_length(printer);
    if (type->name) {
        put_name(printer, "%", type->name);
        if (!map_get(&printer->seen_types, type->id)) {
            map_put(&printer->job->scratch, &printer->seen_types, type->id, true);
            vec_push(&printer->job->scratch, &printer->structs, type);
        }
    } else if (type->kind < COUNT_OF(names) && names[type->kind]) {
        text_puts(printer->out, names[type->kind]);
    } else if (type->kind == BC_TYPE_FLOAT) {
        text_puts(printer->out, floats[type->count / 32]);
    } else if (type->kind == BC_TYPE_INTEGER) {
        text_format(printer->out, "i%u", type->count);
    } else if (type->kind == BC_TYPE_POINTER) {
        put_type(printer, type->element);
        text_format(printer->out, type->count ? " addrspace(%u)*" : "*", type->count);
    } else if (type->kind == BC_TYPE_ARRAY || type->kind == BC_TYPE_VECTOR) {
        text_format(printer->out, "%c%u x ", type->kind == BC_TYPE_ARRAY ? '[' : '<', type->count);
        put_type(printer, type->element);
        text_putc(printer->out, type->kind == BC_TYPE_ARRAY ? ']' : '>');
    } else {
        if (type->element)
            put_type(printer, type->element);
        put_members(printer, type);
    }
}

// A float is decimal only if six places give it exactly.
static void put_scalar(Printer *printer, const BcType *type, uint64_t bits) {
    Text *out = printer->out;
    if (type->kind == BC_TYPE_INTEGER && type->count == 1) {
        text_puts(out, bits ? "true" : "false");
        return;
    }
    if (type->kind == BC_TYPE_INTEGER) {
        bits &= UINT64_MAX >> (64 - type->count);
        text_format(out, "%lld", (long long)bc_sign_extend(bits, type->count));
        return;
    }
    if (type->count == 16) {
        text_format(out, "0xH%04X", (unsigned)(bits & 0xFFFF));
        return;
    }
    double value = float_from_bits(bits, type->count), again = 0;
    size_t start = out->length;
    if (isfinite(value)) {
        number_print_scientific(out, value, 6);
        Str digits = {out->data + start, out->length - start};
        str_take_prefix(&digits, "-");
        if (number_parse_float(&digits, 64, &again) && again == fabs(value))
            return;
    }
    out->length = start;
    text_format(out, "0x%llX", (unsigned long long)float_to_bits(value, 64));
}

static void put_value(Printer *printer, BcValue value);

static void put_typed(Printer *printer, const char *before, BcValue value) {
    text_puts(printer->out, before);
    put_type(printer, bc_info(printer->module, value)->type);
    text_putc(printer->out, ' ');
    put_value(printer, value);
}

static void put_operands(Printer *printer, BcValue value, const char *before) {
    for (uint32_t i = 0; i < bc_info(printer->module, value)->operand_count; i++)
        put_typed(printer, i > 0 ? ", " : before, bc_operand(printer->module, value, i));
}

static void put_aggregate(Printer *printer, BcValue value) {
    static const char brackets[][2][3] = {[BC_TYPE_VECTOR] = {"<", ">"},
                                          [BC_TYPE_ARRAY] = {"[", "]"},
                                          [BC_TYPE_STRUCT] = {"{ ", " }"}};
    const BcValueInfo *info = bc_info(printer->module, value);
    const BcType *type = info->type;
    if (info->op == BC_DATA && type->kind == BC_TYPE_ARRAY && type->element->count == 8) {
        text_puts(printer->out, "c\"");
        for (uint32_t i = 0; i < type->count; i++)
            put_escaped(printer->out, (uint8_t)bc_constant_part(printer->module, value, i));
        text_putc(printer->out, '"');
        return;
    }
    text_puts(printer->out, brackets[type->kind][0]);
    if (info->op == BC_AGGREGATE)
        put_operands(printer, value, "");
    for (uint32_t i = 0; info->op == BC_DATA && i < type->count; i++) {
        text_puts(printer->out, i > 0 ? ", " : "");
        put_type(printer, type->element);
        text_putc(printer->out, ' ');
        put_scalar(printer, type->element, bc_constant_part(printer->module, value, i));
    }
    text_puts(printer->out, brackets[type->kind][1]);
}

// A cast, a GEP or a constant expression, after its name.
static void put_address(Printer *printer, BcValue value) {
    const BcValueInfo *info = bc_info(printer->module, value);
    bool is_gep = info->op == BC_GEP || info->op == BC_CONSTANT_GEP;
    text_puts(printer->out, is_gep && info->flags & BC_FLAG_IN_BOUNDS ? " inbounds " : " ");
    text_puts(printer->out, bc_is_constant(info->op) ? "(" : "");
    if (is_gep)
        put_type(printer,
                 bc_info(printer->module, bc_operand(printer->module, value, 0))->type->element);
    put_operands(printer, value, is_gep ? ", " : "");
    if (!is_gep && info->op != BC_CONSTANT_BINARY) {
        text_puts(printer->out, " to ");
        put_type(printer, info->type);
    }
    text_puts(printer->out, bc_is_constant(info->op) ? ")" : "");
}

static void put_value(Printer *printer, BcValue value) {
    const BcValueInfo *info = bc_info(printer->module, value);
    Atom name = bc_is_symbol(info->op) ? bc_symbol(printer->module, value)->name
                                       : map_get(&printer->module->local_names, value);
    check_length(printer);
    job_descend(printer->job, 0);
    if (info->op == BC_INTEGER || info->op == BC_FLOAT) {
        put_scalar(printer, info->type, info->bits);
    } else if (info->op == BC_UNDEF) {
        text_puts(printer->out, "undef");
    } else if (info->op == BC_NULL) {
        text_puts(printer->out, info->type->kind == BC_TYPE_POINTER ? "null" : "zeroinitializer");
    } else if (info->op == BC_AGGREGATE || info->op == BC_DATA) {
        put_aggregate(printer, value);
    } else if (bc_is_constant(info->op)) {
        text_puts(printer->out, bc_mnemonic(printer->module, value));
        put_address(printer, value);
    } else if (name) {
        put_name(printer, bc_is_symbol(info->op) ? "@" : "%", name);
    } else {
        text_format(printer->out, bc_is_symbol(info->op) ? "@%u" : "%%%u", info->mark);
    }
    job_ascend(printer->job);
}

// Attributes and metadata

static void put_attribute(Printer *printer, const BcAttribute *item) {
    enum { ALIGN = 1 };
    if (item->kind == BC_ATTRIBUTE_TEXT) {
        text_putc(printer->out, ' ');
        put_quoted(printer, item->key);
        if (item->text) {
            text_putc(printer->out, '=');
            put_quoted(printer, item->text);
        }
    } else if (item->kind < COUNT_OF(attribute_names)) {
        text_format(printer->out, " %s", attribute_names[item->kind]);
        if (item->number)
            text_format(printer->out, item->kind == ALIGN ? " %u" : "(%u)", item->number);
    }
}

static void put_attributes(Printer *printer, Ordinal set, uint32_t slot, bool with_text) {
    BcAttributes attributes =
        set ? vec_nth(&printer->module->attribute_sets, set) : (BcAttributes){0};
    for (uint32_t i = 0; i < attributes.count; i++) {
        const BcAttribute *item = &attributes.items[i];
        if (item->slot == slot && (with_text || item->kind != BC_ATTRIBUTE_TEXT))
            put_attribute(printer, item);
    }
}

// Sets whose function attributes read the same are one group.
static void put_group(Printer *printer, Ordinal set) {
    size_t start = printer->out->length;
    put_attributes(printer, set, BC_FUNCTION_SLOT, true);
    if (printer->out->length == start)
        return;
    Atom text = atom_intern(&printer->job->atoms,
                            (Str){printer->out->data + start, printer->out->length - start});
    printer->out->length = start;
    if (map_get_number(&printer->group_numbers, text) == MAP_ABSENT) {
        map_put_number(&printer->job->scratch, &printer->group_numbers, text,
                       printer->groups.count);
        vec_push(&printer->job->scratch, &printer->groups, text);
    }
    text_format(printer->out, " #%u", map_get_number(&printer->group_numbers, text));
}

// Nodes are numbered in the order in which a walk first meets them.
static void number_nodes(Printer *printer, BcNode root) {
    Words pending = {0};
    vec_push(&printer->job->scratch, &pending, root);
    while (pending.count > 0) {
        BcNode node = vec_pop(&pending);
        const BcNodeInfo *info = &printer->module->nodes.items[node];
        bool is_inline = node == 0 || info->kind == BC_NODE_STRING || info->kind == BC_NODE_VALUE;
        if (is_inline || map_get_number(&printer->node_numbers, node) != MAP_ABSENT)
            continue;
        map_put_number(&printer->job->scratch, &printer->node_numbers, node, printer->nodes.count);
        vec_push(&printer->job->scratch, &printer->nodes, node);
        for (uint32_t i = info->operand_count; info->kind == BC_NODE_TUPLE && i > 0; i--)
            vec_push(&printer->job->scratch, &pending,
                     printer->module->operands.items[info->first_operand + i - 1]);
    }
}

static void put_node(Printer *printer, BcNode node) {
    const BcNodeInfo *info = &printer->module->nodes.items[node];
    if (node == 0) {
        text_puts(printer->out, "null");
    } else if (info->kind == BC_NODE_STRING) {
        text_putc(printer->out, '!');
        put_quoted(printer, info->item);
    } else if (info->kind == BC_NODE_VALUE) {
        put_typed(printer, "", info->item);
    } else {
        if (map_get_number(&printer->node_numbers, node) == MAP_ABSENT)
            number_nodes(printer, node);
        text_format(printer->out, "!%u", map_get_number(&printer->node_numbers, node));
    }
}

static void put_node_list(Printer *printer, uint32_t first, uint32_t count) {
    text_puts(printer->out, "!{");
    for (uint32_t i = 0; i < count; i++) {
        text_puts(printer->out, i > 0 ? ", " : "");
        put_node(printer, printer->module->operands.items[first + i]);
    }
    text_puts(printer->out, "}\n");
}

static void put_metadata(Printer *printer) {
    const BcModule *module = printer->module;
    for (uint32_t i = 0; i < printer->groups.count; i++)
        text_format(printer->out, "%sattributes #%u = {%s }\n", i == 0 ? "\n" : "", i,
                    atom_text(&printer->job->atoms, printer->groups.items[i]));
    for (uint32_t i = 0; i < module->named_nodes.count; i++) {
        put_name(printer, i == 0 ? "\n!" : "!", module->named_nodes.items[i].name);
        text_puts(printer->out, " = ");
        put_node_list(printer, module->named_nodes.items[i].first_operand,
                      module->named_nodes.items[i].operand_count);
    }
    for (uint32_t i = 0; i < printer->nodes.count; i++) {
        const BcNodeInfo *node = &module->nodes.items[printer->nodes.items[i]];
        text_format(printer->out, "%s!%u = %s", i == 0 ? "\n" : "", i,
                    node->is_distinct ? "distinct " : "");
        put_node_list(printer, node->first_operand,
                      node->kind == BC_NODE_TUPLE ? node->operand_count : 0);
    }
}

// Instructions

static void put_flags(Printer *printer, const BcValueInfo *info, bool takes_floats) {
    static const char fast[][7] = {" fast", " nnan", " ninf", " nsz", " arcp"};
    static const char wrapping[][7] = {" nuw", " nsw"};
    bool wraps = info->detail == BC_ADD || info->detail == BC_SUB || info->detail == BC_MUL ||
                 info->detail == BC_SHL;
    uint32_t flags = takes_floats && (info->flags & 1) ? 1 : info->flags; // `fast` implies the rest
    for (uint32_t i = 0; i < COUNT_OF(fast); i++) {
        if (!(flags >> i & 1))
            continue;
        if (takes_floats)
            text_puts(printer->out, fast[i]);
        else
            text_puts(printer->out, wraps ? wrapping[i > 0] : " exact");
    }
}

static void put_arithmetic(Printer *printer, const BcValueInfo *info, const BcValue *operands) {
    put_flags(printer, info, is_float(bc_info(printer->module, operands[0])->type));
    if (info->op == BC_COMPARE)
        text_format(printer->out, " %s", predicate_names[info->detail]);
    put_typed(printer, " ", operands[0]);
    text_puts(printer->out, ", ");
    put_value(printer, operands[1]);
}

static void put_arguments(Printer *printer, const BcType *type, Ordinal attributes,
                          const BcValue *values, BcValue first) {
    text_putc(printer->out, '(');
    for (uint32_t i = 0; i < type->count; i++) {
        text_puts(printer->out, i > 0 ? ", " : "");
        put_type(printer, type->members[i]);
        put_attributes(printer, attributes, i + 1, true);
        if (values || first) {
            text_putc(printer->out, ' ');
            put_value(printer, values ? values[i] : first + i);
        }
    }
    text_putc(printer->out, ')');
    put_group(printer, attributes);
}

static void put_result(Printer *printer, Ordinal attributes, BcValue function) {
    put_attributes(printer, attributes, 0, true);
    text_putc(printer->out, ' ');
    put_type(printer, bc_info(printer->module, function)->type->element->element);
    text_putc(printer->out, ' ');
    put_value(printer, function);
}

static void put_pairs(Printer *printer, const BcValueInfo *info, const BcValue *operands) {
    if (info->op == BC_PHI) {
        text_putc(printer->out, ' ');
        put_type(printer, info->type);
    }
    for (uint32_t i = 0; i < info->operand_count; i += 2) {
        if (info->op == BC_SWITCH) {
            put_typed(printer, i > 0 ? "\n    " : " ", operands[i]);
            put_typed(printer, ", ", operands[i + 1]);
            text_puts(printer->out, i == 0 ? " [" : "");
            continue;
        }
        text_puts(printer->out, i > 0 ? ", [ " : " [ ");
        put_value(printer, operands[i]);
        text_puts(printer->out, ", ");
        put_value(printer, operands[i + 1]);
        text_puts(printer->out, " ]");
    }
    text_puts(printer->out, info->op == BC_SWITCH ? "\n  ]" : "");
}

static void put_memory(Printer *printer, BcValue value, const BcValueInfo *info,
                       const BcValue *operands) {
    text_puts(printer->out, info->flags & BC_FLAG_VOLATILE ? " volatile " : " ");
    if (info->op == BC_ALLOCA || info->op == BC_LOAD)
        put_type(printer, info->op == BC_ALLOCA ? info->type->element : info->type);
    if (info->op == BC_STORE)
        put_typed(printer, "", operands[1]);
    if (info->op == BC_LOAD || info->op == BC_STORE)
        put_typed(printer, ", ", operands[0]);
    if (info->op != BC_ATOMIC && info->op != BC_COMPARE_EXCHANGE) {
        if (info->detail)
            text_format(printer->out, ", align %u", info->detail);
        return;
    }
    text_puts(printer->out, info->op == BC_ATOMIC ? atomic_names[info->detail] : "");
    put_operands(printer, value, info->op == BC_ATOMIC ? " " : "");
    text_puts(printer->out, info->op == BC_ATOMIC ? " seq_cst" : " seq_cst seq_cst");
}

static void put_instruction(Printer *printer, BcValue value) {
    const BcValueInfo *info = bc_info(printer->module, value);
    const BcValue *operands = bc_operands(printer->module, info);
    text_puts(printer->out, "  ");
    if (info->type->kind != BC_TYPE_VOID) {
        put_value(printer, value);
        text_puts(printer->out, " = ");
    }
    text_puts(printer->out, bc_mnemonic(printer->module, value));
    if (info->op == BC_BINARY || info->op == BC_COMPARE) {
        put_arithmetic(printer, info, operands);
    } else if (info->op == BC_CAST || info->op == BC_GEP) {
        put_address(printer, value);
    } else if (info->op == BC_PHI || info->op == BC_SWITCH) {
        put_pairs(printer, info, operands);
    } else if (info->op == BC_ALLOCA || bc_classes[info->op] == BC_CLASS_ACCESS) {
        put_memory(printer, value, info, operands);
    } else if (info->op == BC_CALL) {
        put_result(printer, info->imm, operands[0]);
        put_arguments(printer, bc_info(printer->module, operands[0])->type->element, info->imm,
                      operands + 1, 0);
    } else if (info->op == BC_BRANCH && info->operand_count > 1) {
        for (uint32_t i = 0; i < 3; i++)
            put_typed(printer, i > 0 ? ", " : " ", operands[(i + 2) % 3]);
    } else {
        put_operands(printer, value, " ");
        text_puts(printer->out, info->op == BC_RETURN && info->operand_count == 0 ? " void" : "");
        if (info->op == BC_EXTRACT_VALUE || info->op == BC_INSERT_VALUE)
            text_format(printer->out, ", %u", info->imm);
    }
}

// Functions and variables

static void number_locals(Printer *printer, const BcSymbol *function) {
    uint32_t argument_count = bc_info(printer->module, function->value)->type->element->count,
             number = 0;
    for (uint32_t i = 0; i < argument_count + function->code.count; i++) {
        BcValue value = i < argument_count ? function->first_argument + i
                                           : function->code.items[i - argument_count];
        BcValueInfo *info = bc_info(printer->module, value);
        if (info->type->kind != BC_TYPE_VOID && !map_get(&printer->module->local_names, value))
            info->mark = number++;
    }
}

static void put_label(Printer *printer, BcValue label, const BcEdges *edges, bool is_first) {
    Atom name = map_get(&printer->module->local_names, label);
    if (is_first && !name)
        return;
    text_puts(printer->out, is_first ? "" : "\n");
    size_t start = printer->out->length;
    if (name)
        put_name(printer, "", name);
    text_format(printer->out, name ? ":" : "; <label>:%u", bc_info(printer->module, label)->mark);
    for (Ordinal first = map_get(&edges->firsts, label), at = first; at;
         at = vec_nth(&edges->list, at).next) {
        size_t column = printer->out->length - start;
        if (at == first)
            text_format(printer->out, "%*s",
                        column < COMMENT_COLUMN ? COMMENT_COLUMN - (int)column : 1, "");
        text_puts(printer->out, at == first ? "; preds = " : ", ");
        put_value(printer, vec_nth(&edges->list, at).from);
    }
    text_putc(printer->out, '\n');
}

static void put_function(Printer *printer, const BcSymbol *function) {
    bool is_defined = function->code.count > 0;
    BcEdges edges = bc_find_edges(printer->module, function);
    if (is_defined)
        number_locals(printer, function);
    text_puts(printer->out, "\n; Function Attrs:");
    size_t start = printer->out->length;
    put_attributes(printer, function->attributes, BC_FUNCTION_SLOT, false);
    printer->out->length -= printer->out->length == start ? strlen("\n; Function Attrs:") : 0;
    text_puts(printer->out, is_defined ? "\ndefine" : "\ndeclare");
    if (is_defined && function->linkage == BC_INTERNAL)
        text_puts(printer->out, " internal");
    put_result(printer, function->attributes, function->value);
    put_arguments(printer, bc_info(printer->module, function->value)->type->element,
                  function->attributes, NULL, is_defined ? function->first_argument : 0);
    text_puts(printer->out, is_defined ? " {\n" : "\n");
    for (uint32_t i = 0, attached = 0; i < function->code.count; i++) {
        BcValue value = function->code.items[i];
        if (bc_info(printer->module, value)->op == BC_LABEL) {
            put_label(printer, value, &edges, i == 0);
            continue;
        }
        put_instruction(printer, value);
        for (; attached < function->attachments.count &&
               function->attachments.items[attached].instruction == value;
             attached++) {
            put_name(printer, ", !", function->attachments.items[attached].kind);
            text_putc(printer->out, ' ');
            put_node(printer, function->attachments.items[attached].node);
        }
        printer->commenter(printer->out, printer->module, value);
        text_putc(printer->out, '\n');
    }
    text_puts(printer->out, is_defined ? "}\n" : "");
}

static const char *linkage_of(const BcSymbol *variable) {
    switch (variable->linkage) {
    case BC_INTERNAL:
        return "internal ";
    case BC_PRIVATE:
        return "private ";
    case BC_APPENDING:
        return "appending ";
    default:
        return variable->initialiser ? "" : "external ";
    }
}

static void put_variable(Printer *printer, const BcSymbol *variable) {
    const BcType *type = bc_info(printer->module, variable->value)->type;
    put_value(printer, variable->value);
    text_format(printer->out, " = %s", linkage_of(variable));
    text_puts(printer->out, variable->has_unnamed_address ? "unnamed_addr " : "");
    if (type->count)
        text_format(printer->out, "addrspace(%u) ", type->count);
    text_puts(printer->out, variable->is_constant ? "constant " : "global ");
    if (variable->initialiser)
        put_typed(printer, "", variable->initialiser);
    else
        put_type(printer, type->element);
    text_format(printer->out, variable->alignment ? ", align %u\n" : "\n", variable->alignment);
}

// The structs come first, but which are used is known only when the rest has been printed.
static void put_structs(Printer *printer) {
    for (uint32_t i = 0; i < printer->structs.count; i++) {
        const BcType *type = printer->structs.items[i];
        put_name(printer, i == 0 ? "\n%" : "%", type->name);
        text_puts(printer->out, type->is_opaque ? " = type opaque" : " = type ");
        if (!type->is_opaque)
            put_members(printer, type);
        text_putc(printer->out, '\n');
    }
}

void bc_print(Text *out, BcModule *module, BcCommenter *commenter) {
    Text rest = {.arena = module->arena};
    Printer *printer =
        &(Printer){.out = &rest, .module = module, .job = module->job, .commenter = commenter};
    uint64_t size = (uint64_t)module->values.count + module->operands.count + module->types.count;
    printer->limit = LISTING_ALLOWANCE + LISTING_PER_OPERAND * size;
    ArenaMark mark = arena_mark(&printer->job->scratch);
    for (uint32_t i = 0, number = 0; i < module->symbols.count; i++)
        if (!module->symbols.items[i]->name)
            bc_info(module, module->symbols.items[i]->value)->mark = number++;
    for (uint32_t i = 0; i < module->named_nodes.count; i++)
        for (uint32_t j = 0; j < module->named_nodes.items[i].operand_count; j++)
            number_nodes(printer,
                         module->operands.items[module->named_nodes.items[i].first_operand + j]);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        bool is_variable = bc_info(module, module->symbols.items[i]->value)->op == BC_VARIABLE;
        text_puts(&rest, i == 0 && is_variable ? "\n" : "");
        (is_variable ? put_variable : put_function)(printer, module->symbols.items[i]);
    }
    put_metadata(printer);

    printer->out = out;
    printer->limit += out->length;
    text_puts(out, "target datalayout = ");
    put_quoted(printer, module->layout);
    text_puts(out, "\ntarget triple = ");
    put_quoted(printer, module->triple);
    text_putc(out, '\n');
    put_structs(printer);
    text_append(out, text_finish(&rest));
    arena_rewind(&printer->job->scratch, mark);
}
