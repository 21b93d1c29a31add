// Fills in the patterns with which a table spells its ops.
#include "text/values.h"

bool print_is_compound(const char *pattern) {
    uint32_t depth = 0;
    for (const char *at = pattern; *at; at++) {
        depth += (uint32_t)(*at == '(') - (*at == ')');
        if (depth == 0 && strchr(" -~!", *at))
            return true;
    }
    return false;
}

static const char *fill_operand(Printer *printer, char form, IrValue operand,
                                const char *stand_in) {
    if (stand_in && form == '@')
        return print_format(
            printer, "%s(%s)",
            printer->dialect->lanes_type(printer, IR_U32, print_type_of(printer, operand)->count),
            stand_in);
    if (stand_in)
        return stand_in;
    if (form == '@')
        return print_converted(printer, operand, IR_U32);
    return form == '#' ? print_operand(printer, operand) : print_argument(printer, operand);
}

const char *print_pattern(Printer *printer, const char *pattern,
                          const char *const stand_ins[PATTERN_OPERANDS]) {
    const Dialect *dialect = printer->dialect;
    const IrType *type = printer->instruction->type;
    Text text = {.arena = printer->arena};
    for (const char *mark; (mark = strpbrk(pattern, "$#@")) != NULL; pattern = mark + 2) {
        text_append_bytes(&text, pattern, (size_t)(mark - pattern));
        uint32_t index = (uint32_t)(mark[1] - '0');
        if (index < PATTERN_OPERANDS)
            text_puts(&text,
                      fill_operand(printer, *mark, printer->operands[index], stand_ins[index]));
        else if (mark[1] == 'T')
            text_puts(&text, dialect->type(printer, type));
        else
            text_puts(&text,
                      dialect->lanes_type(printer, mark[1] == 'U' ? IR_U32 : IR_F32, type->count));
    }
    text_puts(&text, pattern);
    return text_finish(&text).data;
}
