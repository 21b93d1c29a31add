// Prints a module in LLVM 3.7's assembly language. An unnamed value's `mark` is its number.
#include "base/number.h"
#include "dxil/bitcode/module.h"

#include <math.h>

enum { MAX_LISTING = 1 << 28, COMMENT_COLUMN = 50 };

typedef struct Printer {
    Text *out;
    BcModule *module;
    Job *job;
    BcCommenter *commenter;
    Map node_numbers, group_numbers, seen_types; // each is the number plus one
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
static const char op_names[][15] = {[BC_SELECT] = "select",
                                    "getelementptr",
                                    "extractvalue",
                                    "insertvalue",
                                    "extractelement",
                                    "insertelement",
                                    "shufflevector",
                                    "phi",
                                    "alloca",
                                    "load",
                                    "store",
                                    "atomicrmw",
                                    "cmpxchg",
                                    "call",
                                    "br",
                                    "switch",
                                    "ret",
                                    "unreachable"};
static const char attribute_names[][16] = {"",
                                           "align",
                                           "alwaysinline",
                                           "byval",
                                           "inlinehint",
                                           "inreg",
                                           "minsize",
                                           "naked",
                                           "nest",
                                           "noalias",
                                           "nobuiltin",
                                           "nocapture",
                                           "noduplicate",
                                           "noimplicitfloat",
                                           "noinline",
                                           "nonlazybind",
                                           "noredzone",
                                           "noreturn",
                                           "nounwind",
                                           "optsize",
                                           "readnone",
                                           "readonly",
                                           "returned",
                                           "returns_twice",
                                           "signext",
                                           "alignstack",
                                           "ssp",
                                           "sspreq",
                                           "sspstrong",
                                           "sret",
                                           [34] = "zeroext",
                                           [37] = "optnone",
                                           [39] = "nonnull",
                                           [41] = "dereferenceable",
                                           [43] = "convergent",
                                           [45] = "argmemonly"};

static bool is_float(const BcType *type) {
    return (type->kind == BC_TYPE_VECTOR ? type->element : type)->kind == BC_TYPE_FLOAT;
}

const char *bc_mnemonic(const BcModule *module, BcValue instruction) {
    const BcValueInfo *info = bc_info(module, instruction);
    if (info->op == BC_BINARY || info->op == BC_CONSTANT_BINARY)
        return binary_names[info->detail][is_float(info->type)];
    if (info->op == BC_COMPARE)
        return info->detail < BC_EQ ? "fcmp" : "icmp";
    return info->op == BC_CAST || info->op == BC_CONSTANT_CAST
               ? cast_names[info->detail]
               : op_names[info->op == BC_CONSTANT_GEP ? BC_GEP : info->op];
}

// Names, types and values

static void put_escaped(Text *out, uint8_t byte) {
    if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
        text_format(out, "\\%02X", byte);
    else
        text_putc(out, (char)byte);
}

static void put_quoted(Printer *p, Atom atom) {
    Str text = atom_str(&p->job->atoms, atom);
    text_putc(p->out, '"');
    for (size_t i = 0; i < text.length; i++)
        put_escaped(p->out, (uint8_t)text.data[i]);
    text_putc(p->out, '"');
}

static void put_name(Printer *p, const char *sigil, Atom atom) {
    Str name = atom_str(&p->job->atoms, atom);
    bool is_plain =
        name.length > 0 && (name.data[0] < '0' || name.data[0] > '9') &&
        strspn(name.data, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-") ==
            name.length;
    text_puts(p->out, sigil);
    if (is_plain)
        text_append(p->out, name);
    else
        put_quoted(p, atom);
}

static void put_type(Printer *p, const BcType *type);

static void put_members(Printer *p, const BcType *type) {
    bool is_function = type->kind == BC_TYPE_FUNCTION;
    text_puts(p->out, is_function ? " (" : type->is_packed ? "<{" : "{");
    for (uint32_t i = 0; i < type->count; i++) {
        text_puts(p->out, i > 0 ? ", " : is_function ? "" : " ");
        put_type(p, type->members[i]);
    }
    text_puts(p->out, is_function ? ")" : type->count > 0 ? " }" : "}");
    text_puts(p->out, type->is_packed ? ">" : "");
}

static void put_type(Printer *p, const BcType *type) {
    static const char names[][9] = {"void", "label", "metadata"};
    if (type->name) {
        put_name(p, "%", type->name);
        if (!map_get(&p->seen_types, type->id)) {
            map_put(&p->job->scratch, &p->seen_types, type->id, true);
            vec_push(&p->job->scratch, &p->structs, type);
        }
    } else if (type->kind <= BC_TYPE_METADATA || type->kind == BC_TYPE_FLOAT) {
        text_puts(p->out, type->kind != BC_TYPE_FLOAT ? names[type->kind]
                          : type->count == 16         ? "half"
                          : type->count == 32         ? "float"
                                                      : "double");
    } else if (type->kind == BC_TYPE_INTEGER) {
        text_format(p->out, "i%u", type->count);
    } else if (type->kind == BC_TYPE_POINTER) {
        put_type(p, type->element);
        text_format(p->out, type->count ? " addrspace(%u)*" : "*", type->count);
    } else if (type->kind <= BC_TYPE_ARRAY) {
        text_format(p->out, "%c%u x ", type->kind == BC_TYPE_ARRAY ? '[' : '<', type->count);
        put_type(p, type->element);
        text_putc(p->out, type->kind == BC_TYPE_ARRAY ? ']' : '>');
    } else {
        if (type->element)
            put_type(p, type->element);
        put_members(p, type);
    }
}

// A float is decimal only if six places give it exactly.
static void put_scalar(Printer *p, const BcType *type, uint64_t bits) {
    Text *out = p->out;
    if (type->kind == BC_TYPE_INTEGER) {
        text_format(
            out,
            type->count > 1 ? "%lld"
            : bits          ? "true"
                            : "false",
            (long long)bc_sign_extend(bits & UINT64_MAX >> (64 - type->count), type->count));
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

static void put_value(Printer *p, BcValue value);

static void put_typed(Printer *p, const char *before, BcValue value) {
    text_puts(p->out, before);
    put_type(p, bc_info(p->module, value)->type);
    text_putc(p->out, ' ');
    put_value(p, value);
}

static void put_operands(Printer *p, BcValue value, uint32_t first, const char *before) {
    for (uint32_t i = first; i < bc_info(p->module, value)->operand_count; i++)
        put_typed(p, i > first ? ", " : before, bc_operand(p->module, value, i));
}

static void put_aggregate(Printer *p, BcValue value) {
    const BcValueInfo *info = bc_info(p->module, value);
    const BcType *type = info->type;
    bool is_text = info->op == BC_DATA && type->kind == BC_TYPE_ARRAY && type->element->count == 8;
    text_puts(p->out, is_text                        ? "c\""
                      : type->kind == BC_TYPE_STRUCT ? "{ "
                      : type->kind == BC_TYPE_ARRAY  ? "["
                                                     : "<");
    if (info->op == BC_AGGREGATE)
        put_operands(p, value, 0, "");
    for (uint32_t i = 0; info->op == BC_DATA && i < type->count; i++) {
        if (is_text) {
            put_escaped(p->out, (uint8_t)bc_constant_part(p->module, value, i));
            continue;
        }
        text_puts(p->out, i > 0 ? ", " : "");
        put_type(p, type->element);
        text_putc(p->out, ' ');
        put_scalar(p, type->element, bc_constant_part(p->module, value, i));
    }
    text_puts(p->out, is_text                        ? "\""
                      : type->kind == BC_TYPE_STRUCT ? " }"
                      : type->kind == BC_TYPE_ARRAY  ? "]"
                                                     : ">");
}

// A cast, a GEP or a constant expression, after its name.
static void put_address(Printer *p, BcValue value) {
    const BcValueInfo *info = bc_info(p->module, value);
    bool is_gep = info->op == BC_GEP || info->op == BC_CONSTANT_GEP;
    text_puts(p->out, is_gep && info->flags & BC_FLAG_IN_BOUNDS ? " inbounds " : " ");
    text_puts(p->out, bc_is_constant(info->op) ? "(" : "");
    if (is_gep)
        put_type(p, bc_info(p->module, bc_operand(p->module, value, 0))->type->element);
    put_operands(p, value, 0, is_gep ? ", " : "");
    if (!is_gep && info->op != BC_CONSTANT_BINARY) {
        text_puts(p->out, " to ");
        put_type(p, info->type);
    }
    text_puts(p->out, bc_is_constant(info->op) ? ")" : "");
}

static void put_value(Printer *p, BcValue value) {
    const BcValueInfo *info = bc_info(p->module, value);
    Atom name = bc_is_symbol(info->op) ? bc_symbol(p->module, value)->name
                                       : map_get(&p->module->local_names, value);
    if (p->out->length > MAX_LISTING)
        job_fatal(p->job, 0, "the listing passes the limit of %d bytes", MAX_LISTING);
    job_descend(p->job, 0);
    if (info->op == BC_INTEGER || info->op == BC_FLOAT) {
        put_scalar(p, info->type, info->bits);
    } else if (info->op == BC_NULL || info->op == BC_UNDEF) {
        text_puts(p->out, info->op == BC_UNDEF                  ? "undef"
                          : info->type->kind == BC_TYPE_POINTER ? "null"
                                                                : "zeroinitializer");
    } else if (info->op == BC_AGGREGATE || info->op == BC_DATA) {
        put_aggregate(p, value);
    } else if (bc_is_constant(info->op)) {
        text_puts(p->out, bc_mnemonic(p->module, value));
        put_address(p, value);
    } else if (name) {
        put_name(p, bc_is_symbol(info->op) ? "@" : "%", name);
    } else {
        text_format(p->out, bc_is_symbol(info->op) ? "@%u" : "%%%u", info->mark);
    }
    job_ascend(p->job);
}

// Attributes and metadata

static void put_attributes(Printer *p, uint32_t set, uint32_t slot, bool with_text) {
    BcAttributes attributes = set ? p->module->attribute_sets.items[set - 1] : (BcAttributes){0};
    for (uint32_t i = 0; i < attributes.count; i++) {
        const BcAttribute *item = &attributes.items[i];
        if (item->slot == slot && item->kind != BC_ATTRIBUTE_TEXT &&
            item->kind < COUNT_OF(attribute_names))
            text_format(p->out,
                        !item->number     ? " %s"
                        : item->kind == 1 ? " %s %u"
                                          : " %s(%u)",
                        attribute_names[item->kind], item->number);
        if (item->slot != slot || item->kind != BC_ATTRIBUTE_TEXT || !with_text)
            continue;
        text_putc(p->out, ' ');
        put_quoted(p, item->key);
        if (item->text) {
            text_putc(p->out, '=');
            put_quoted(p, item->text);
        }
    }
}

// Sets whose function attributes read the same are one group.
static void put_group(Printer *p, uint32_t set) {
    size_t start = p->out->length;
    put_attributes(p, set, BC_FUNCTION_SLOT, true);
    if (p->out->length == start)
        return;
    Atom text = atom_intern(&p->job->atoms, (Str){p->out->data + start, p->out->length - start});
    p->out->length = start;
    if (!map_get(&p->group_numbers, text)) {
        vec_push(&p->job->scratch, &p->groups, text);
        map_put(&p->job->scratch, &p->group_numbers, text, p->groups.count);
    }
    text_format(p->out, " #%u", map_get(&p->group_numbers, text) - 1);
}

// Nodes are numbered in the order in which a walk first meets them.
static void number_nodes(Printer *p, BcNode root) {
    Words pending = {0};
    vec_push(&p->job->scratch, &pending, root);
    while (pending.count > 0) {
        BcNode node = vec_pop(&pending);
        const BcNodeInfo *info = &p->module->nodes.items[node];
        if (node == 0 || info->kind < BC_NODE_TUPLE || map_get(&p->node_numbers, node))
            continue;
        vec_push(&p->job->scratch, &p->nodes, node);
        map_put(&p->job->scratch, &p->node_numbers, node, p->nodes.count);
        for (uint32_t i = info->operand_count; info->kind == BC_NODE_TUPLE && i > 0; i--)
            vec_push(&p->job->scratch, &pending,
                     p->module->operands.items[info->first_operand + i - 1]);
    }
}

static void put_node(Printer *p, BcNode node) {
    const BcNodeInfo *info = &p->module->nodes.items[node];
    if (node == 0) {
        text_puts(p->out, "null");
    } else if (info->kind == BC_NODE_STRING) {
        text_putc(p->out, '!');
        put_quoted(p, info->item);
    } else if (info->kind == BC_NODE_VALUE) {
        put_typed(p, "", info->item);
    } else {
        if (!map_get(&p->node_numbers, node))
            number_nodes(p, node);
        text_format(p->out, "!%u", map_get(&p->node_numbers, node) - 1);
    }
}

static void put_node_list(Printer *p, uint32_t first, uint32_t count) {
    text_puts(p->out, "!{");
    for (uint32_t i = 0; i < count; i++) {
        text_puts(p->out, i > 0 ? ", " : "");
        put_node(p, p->module->operands.items[first + i]);
    }
    text_puts(p->out, "}\n");
}

static void put_metadata(Printer *p) {
    const BcModule *module = p->module;
    for (uint32_t i = 0; i < p->groups.count; i++)
        text_format(p->out, "%sattributes #%u = {%s }\n", i == 0 ? "\n" : "", i,
                    atom_text(&p->job->atoms, p->groups.items[i]));
    for (uint32_t i = 0; i < module->named_nodes.count; i++) {
        put_name(p, i == 0 ? "\n!" : "!", module->named_nodes.items[i].name);
        text_puts(p->out, " = ");
        put_node_list(p, module->named_nodes.items[i].first_operand,
                      module->named_nodes.items[i].operand_count);
    }
    for (uint32_t i = 0; i < p->nodes.count; i++) {
        const BcNodeInfo *node = &module->nodes.items[p->nodes.items[i]];
        text_format(p->out, "%s!%u = %s", i == 0 ? "\n" : "", i,
                    node->is_distinct ? "distinct " : "");
        put_node_list(p, node->first_operand,
                      node->kind == BC_NODE_TUPLE ? node->operand_count : 0);
    }
}

// Instructions

static void put_arithmetic(Printer *p, const BcValueInfo *info, const BcValue *operands) {
    static const char fast_flags[][6] = {" fast", " nnan", " ninf", " nsz", " arcp"};
    bool wraps = info->detail <= BC_MUL || info->detail == BC_SHL,
         takes_floats = is_float(bc_info(p->module, operands[0])->type);
    for (size_t i = 0; i < COUNT_OF(fast_flags) && (i == 0 || !(takes_floats && info->flags & 1));
         i++)
        if (info->flags >> i & 1)
            text_puts(p->out, takes_floats ? fast_flags[i]
                              : !wraps     ? " exact"
                              : i == 0     ? " nuw"
                                           : " nsw");
    if (info->op == BC_COMPARE)
        text_format(p->out, " %s", predicate_names[info->detail]);
    put_typed(p, " ", operands[0]);
    text_puts(p->out, ", ");
    put_value(p, operands[1]);
}

static void put_arguments(Printer *p, const BcType *type, uint32_t attributes,
                          const BcValue *values, BcValue first) {
    text_putc(p->out, '(');
    for (uint32_t i = 0; i < type->count; i++) {
        text_puts(p->out, i > 0 ? ", " : "");
        put_type(p, type->members[i]);
        put_attributes(p, attributes, i + 1, true);
        if (values || first) {
            text_putc(p->out, ' ');
            put_value(p, values ? values[i] : first + i);
        }
    }
    text_putc(p->out, ')');
    put_group(p, attributes);
}

static void put_result(Printer *p, uint32_t attributes, BcValue function) {
    put_attributes(p, attributes, 0, true);
    text_putc(p->out, ' ');
    put_type(p, bc_info(p->module, function)->type->element->element);
    text_putc(p->out, ' ');
    put_value(p, function);
}

static void put_pairs(Printer *p, const BcValueInfo *info, const BcValue *operands) {
    if (info->op == BC_PHI) {
        text_putc(p->out, ' ');
        put_type(p, info->type);
    }
    for (uint32_t i = 0; i < info->operand_count; i += 2) {
        if (info->op == BC_SWITCH) {
            put_typed(p, i > 0 ? "\n    " : " ", operands[i]);
            put_typed(p, ", ", operands[i + 1]);
            text_puts(p->out, i == 0 ? " [" : "");
            continue;
        }
        text_puts(p->out, i > 0 ? ", [ " : " [ ");
        put_value(p, operands[i]);
        text_puts(p->out, ", ");
        put_value(p, operands[i + 1]);
        text_puts(p->out, " ]");
    }
    text_puts(p->out, info->op == BC_SWITCH ? "\n  ]" : "");
}

static void put_memory(Printer *p, BcValue value, const BcValueInfo *info,
                       const BcValue *operands) {
    text_puts(p->out, info->flags & BC_FLAG_VOLATILE ? " volatile " : " ");
    if (info->op == BC_ALLOCA || info->op == BC_LOAD)
        put_type(p, info->op == BC_ALLOCA ? info->type->element : info->type);
    if (info->op == BC_STORE)
        put_typed(p, "", operands[1]);
    if (info->op == BC_LOAD || info->op == BC_STORE)
        put_typed(p, ", ", operands[0]);
    if (info->op <= BC_STORE) {
        if (info->detail)
            text_format(p->out, ", align %u", info->detail);
        return;
    }
    text_puts(p->out, info->op == BC_ATOMIC ? atomic_names[info->detail] : "");
    put_operands(p, value, 0, info->op == BC_ATOMIC ? " " : "");
    text_puts(p->out, info->op == BC_ATOMIC ? " seq_cst" : " seq_cst seq_cst");
}

static void put_instruction(Printer *p, BcValue value) {
    const BcValueInfo *info = bc_info(p->module, value);
    const BcValue *operands = bc_operands(p->module, info);
    text_puts(p->out, "  ");
    if (info->type->kind != BC_TYPE_VOID) {
        put_value(p, value);
        text_puts(p->out, " = ");
    }
    text_puts(p->out, bc_mnemonic(p->module, value));
    if (info->op == BC_BINARY || info->op == BC_COMPARE) {
        put_arithmetic(p, info, operands);
    } else if (info->op == BC_CAST || info->op == BC_GEP) {
        put_address(p, value);
    } else if (info->op == BC_PHI || info->op == BC_SWITCH) {
        put_pairs(p, info, operands);
    } else if (info->op >= BC_ALLOCA && info->op <= BC_COMPARE_EXCHANGE) {
        put_memory(p, value, info, operands);
    } else if (info->op == BC_CALL) {
        put_result(p, info->imm, operands[0]);
        put_arguments(p, bc_info(p->module, operands[0])->type->element, info->imm, operands + 1,
                      0);
    } else if (info->op == BC_BRANCH && info->operand_count > 1) {
        for (uint32_t i = 0; i < 3; i++)
            put_typed(p, i > 0 ? ", " : " ", operands[(i + 2) % 3]);
    } else {
        put_operands(p, value, 0, " ");
        text_puts(p->out, info->op == BC_RETURN && info->operand_count == 0 ? " void" : "");
        if (info->op == BC_EXTRACT_VALUE || info->op == BC_INSERT_VALUE)
            text_format(p->out, ", %u", info->imm);
    }
}

// Functions and variables

typedef struct Predecessor {
    BcValue label;
    uint32_t next; // plus one
} Predecessor;

typedef struct Predecessors {
    VEC(Predecessor) list;
    Map firsts; // from a label, plus one
} Predecessors;

static Predecessors number_locals(Printer *p, const BcSymbol *function) {
    Predecessors found = {0};
    uint32_t argument_count = bc_info(p->module, function->value)->type->element->count, number = 0;
    BcValue label = 0;
    for (uint32_t i = 0; i < argument_count + function->code.count; i++) {
        BcValue value = i < argument_count ? function->first_argument + i
                                           : function->code.items[i - argument_count];
        BcValueInfo *info = bc_info(p->module, value);
        if (info->type->kind != BC_TYPE_VOID && !map_get(&p->module->local_names, value))
            info->mark = number++;
        label = info->op == BC_LABEL ? value : label;
        for (uint32_t j = 0; bc_is_terminator(info->op) && j < info->operand_count; j++) {
            BcValue target = bc_operands(p->module, info)[j];
            vec_push(&p->job->scratch, &found.list,
                     (Predecessor){label, map_get(&found.firsts, target)});
            map_put(&p->job->scratch, &found.firsts, target, found.list.count);
        }
    }
    return found;
}

static void put_label(Printer *p, BcValue label, const Predecessors *predecessors, bool is_first) {
    Atom name = map_get(&p->module->local_names, label);
    if (is_first && !name)
        return;
    text_puts(p->out, is_first ? "" : "\n");
    size_t start = p->out->length;
    if (name)
        put_name(p, "", name);
    text_format(p->out, name ? ":" : "; <label>:%u", bc_info(p->module, label)->mark);
    for (uint32_t first = map_get(&predecessors->firsts, label), at = first; at;
         at = predecessors->list.items[at - 1].next) {
        size_t column = p->out->length - start;
        if (at == first)
            text_format(p->out, "%*s", column < COMMENT_COLUMN ? COMMENT_COLUMN - (int)column : 1,
                        "");
        text_puts(p->out, at == first ? "; preds = " : ", ");
        put_value(p, predecessors->list.items[at - 1].label);
    }
    text_putc(p->out, '\n');
}

static void put_function(Printer *p, const BcSymbol *function) {
    bool is_defined = function->code.count > 0;
    Predecessors predecessors = is_defined ? number_locals(p, function) : (Predecessors){0};
    text_puts(p->out, "\n; Function Attrs:");
    size_t start = p->out->length;
    put_attributes(p, function->attributes, BC_FUNCTION_SLOT, false);
    p->out->length -= p->out->length == start ? strlen("\n; Function Attrs:") : 0;
    text_puts(p->out, !is_defined                        ? "\ndeclare"
                      : function->linkage == BC_INTERNAL ? "\ndefine internal"
                                                         : "\ndefine");
    put_result(p, function->attributes, function->value);
    put_arguments(p, bc_info(p->module, function->value)->type->element, function->attributes, NULL,
                  is_defined ? function->first_argument : 0);
    text_puts(p->out, is_defined ? " {\n" : "\n");
    for (uint32_t i = 0, attached = 0; i < function->code.count; i++) {
        BcValue value = function->code.items[i];
        if (bc_info(p->module, value)->op == BC_LABEL) {
            put_label(p, value, &predecessors, i == 0);
            continue;
        }
        put_instruction(p, value);
        for (; attached < function->attachments.count &&
               function->attachments.items[attached].instruction == value;
             attached++) {
            put_name(p, ", !", function->attachments.items[attached].kind);
            text_putc(p->out, ' ');
            put_node(p, function->attachments.items[attached].node);
        }
        p->commenter(p->out, p->module, value);
        text_putc(p->out, '\n');
    }
    text_puts(p->out, is_defined ? "}\n" : "");
}

static void put_variable(Printer *p, const BcSymbol *variable) {
    const BcType *type = bc_info(p->module, variable->value)->type;
    put_value(p, variable->value);
    text_puts(p->out, variable->linkage == BC_INTERNAL    ? " = internal "
                      : variable->linkage == BC_PRIVATE   ? " = private "
                      : variable->linkage == BC_APPENDING ? " = appending "
                      : variable->initialiser             ? " = "
                                                          : " = external ");
    text_puts(p->out, variable->has_unnamed_address ? "unnamed_addr " : "");
    if (type->count)
        text_format(p->out, "addrspace(%u) ", type->count);
    text_puts(p->out, variable->is_constant ? "constant " : "global ");
    if (variable->initialiser)
        put_typed(p, "", variable->initialiser);
    else
        put_type(p, type->element);
    text_format(p->out, variable->alignment ? ", align %u\n" : "\n", variable->alignment);
}

// The structs come first, but which are used is known only when the rest has been printed.
static void put_structs(Printer *p) {
    for (uint32_t i = 0; i < p->structs.count; i++) {
        const BcType *type = p->structs.items[i];
        put_name(p, i == 0 ? "\n%" : "%", type->name);
        text_puts(p->out, type->is_opaque ? " = type opaque" : " = type ");
        if (!type->is_opaque)
            put_members(p, type);
        text_putc(p->out, '\n');
    }
}

void bc_print(Text *out, BcModule *module, BcCommenter *commenter) {
    Text rest = {.arena = module->arena};
    Printer printer = {.out = &rest, .module = module, .job = module->job, .commenter = commenter},
            *p = &printer;
    ArenaMark mark = arena_mark(&p->job->scratch);
    for (uint32_t i = 0, number = 0; i < module->symbols.count; i++)
        if (!module->symbols.items[i]->name)
            bc_info(module, module->symbols.items[i]->value)->mark = number++;
    for (uint32_t i = 0; i < module->named_nodes.count; i++)
        for (uint32_t j = 0; j < module->named_nodes.items[i].operand_count; j++)
            number_nodes(p, module->operands.items[module->named_nodes.items[i].first_operand + j]);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        bool is_variable = bc_info(module, module->symbols.items[i]->value)->op == BC_VARIABLE;
        text_puts(&rest, i == 0 && is_variable ? "\n" : "");
        (is_variable ? put_variable : put_function)(p, module->symbols.items[i]);
    }
    put_metadata(p);

    p->out = out;
    text_puts(out, "target datalayout = ");
    put_quoted(p, module->layout);
    text_puts(out, "\ntarget triple = ");
    put_quoted(p, module->triple);
    text_putc(out, '\n');
    put_structs(p);
    text_append(out, text_finish(&rest));
    arena_rewind(&p->job->scratch, mark);
}
