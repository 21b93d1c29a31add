// Literals, and the literal types. Through HLSL 2021 a number without a suffix has a type of its
// own, 64 bits wide, and takes its final type from whatever consumes it.
#include "base/number.h"
#include "hlsl/sema/expressions.h"
#include "ir/fold.h"

#include <math.h>

Expr *make_constant(Parser *p, const Type *type, uint64_t bits, SourceLoc loc) {
    Expr *expr = new_expr(p, EXPR_CONSTANT, type, loc);
    expr->bits = bits;
    return expr;
}

Expr *make_integer(Parser *p, Scalar scalar, int64_t value, SourceLoc loc) {
    uint64_t bits = ir_convert_scalar(IR_I64, scalar_to_ir(scalar), (uint64_t)value);
    return make_constant(p, type_scalar(p->types, scalar), bits, loc);
}

static bool take_letter(Str *text, char lower_case) {
    if (text->length == 0 || (text->data[0] | 0x20) != lower_case)
        return false;
    *text = (Str){text->data + 1, text->length - 1};
    return true;
}

static bool is_digit(char character, unsigned base) {
    char letter = (char)(character | 0x20);
    return char_is_digit(character) || (base == 16 && letter >= 'a' && letter <= 'f');
}

// The lexer leaves swizzles attached, as in `1.xxx` and `0.5f.rr.g`. Each keeps its dot.
static Str split_swizzles(Str *text) {
    size_t length = text->length;
    for (size_t at = length - 1; at > 0; at--) {
        if (text->data[at] == '.' && at + 1 < text->length)
            text->length = at;
        else if (text->data[at] < 'a' || strchr("xyzwrgba", text->data[at]) == NULL)
            break;
    }
    return (Str){text->data + text->length, length - text->length};
}

static Expr *apply_swizzles(Parser *p, Expr *expr, Str swizzles, SourceLoc loc) {
    uint32_t depth = p->job->depth;
    while (str_take_prefix(&swizzles, ".")) {
        Str lanes = {swizzles.data, 0};
        while (lanes.length < swizzles.length && lanes.data[lanes.length] != '.')
            lanes.length++;
        swizzles = (Str){lanes.data + lanes.length, swizzles.length - lanes.length};
        job_descend(p->job, loc);
        expr = check_builtin_member(p, expr, atom_intern(&p->job->atoms, lanes), loc);
    }
    p->job->depth = depth;
    return expr;
}

static Scalar integer_scalar(const Parser *p, uint64_t value, unsigned base, bool is_unsigned,
                             unsigned longs) {
    if (!is_since(p, HLSL_202X)) {
        if (longs == 2)
            return is_unsigned ? SCALAR_UINT64 : SCALAR_INT64;
        if (is_unsigned)
            return SCALAR_UINT;
        if (longs == 0)
            return SCALAR_LITERAL_INT;
        return base != 10 && value > INT32_MAX ? SCALAR_UINT : SCALAR_INT;
    }
    bool may_be_unsigned = is_unsigned || base != 10;
    if (longs == 0 && !is_unsigned && value <= INT32_MAX)
        return SCALAR_INT;
    if (longs == 0 && may_be_unsigned && value <= UINT32_MAX)
        return SCALAR_UINT;
    return !is_unsigned && value <= INT64_MAX ? SCALAR_INT64 : SCALAR_UINT64;
}

static Expr *read_integer(Parser *p, Str digits, Str suffix, unsigned base, SourceLoc loc) {
    uint64_t value = 0;
    if (base == 10 && digits.length > 1 && digits.data[0] == '0')
        base = 8;
    bool is_unsigned = take_letter(&suffix, 'u');
    unsigned longs = take_letter(&suffix, 'l');
    longs += take_letter(&suffix, 'l');
    is_unsigned = is_unsigned || take_letter(&suffix, 'u');
    if (suffix.length != 0 || !number_parse_unsigned(digits, base, &value))
        return NULL;
    return make_integer(p, integer_scalar(p, value, base, is_unsigned, longs), (int64_t)value, loc);
}

// What may follow an `f`.
static Scalar take_float_width(Parser *p, Str *suffix, SourceLoc loc) {
    if (suffix->length == 0 || str_take_prefix(suffix, "32"))
        return SCALAR_FLOAT;
    if (str_take_prefix(suffix, "64"))
        return SCALAR_DOUBLE;
    if (str_take_prefix(suffix, "16") && !p->dialect.native_16_bit)
        error_at(p, loc, "the suffix 'f16' needs -enable-16bit-types");
    return SCALAR_FLOAT16;
}

static Expr *read_float(Parser *p, Str text, SourceLoc loc) {
    enum { TIE_MASK = (1 << 28) - 1 };
    Str suffix = text;
    double value = 0;
    if (!number_parse_float(&suffix, 64, &value))
        return NULL;
    bool is_infinite = str_take_prefix(&suffix, "#INF");
    Scalar scalar = is_since(p, HLSL_202X) ? SCALAR_FLOAT : SCALAR_LITERAL_FLOAT;
    if (take_letter(&suffix, 'f'))
        scalar = take_float_width(p, &suffix, loc);
    else if (take_letter(&suffix, 'h'))
        scalar = p->dialect.native_16_bit ? SCALAR_FLOAT16
                 : is_since(p, HLSL_202X) ? SCALAR_HALF
                                          : SCALAR_FLOAT;
    else if (take_letter(&suffix, 'l'))
        scalar = SCALAR_DOUBLE;
    if (suffix.length != 0)
        return NULL;
    unsigned width = ir_scalar_bits(scalar_to_ir(scalar));
    // Rounding twice could be off by one if the first gave a tie, which has many zeros at its end.
    if (width != 64 && (float_to_bits(value, 64) & TIE_MASK) == 0)
        number_parse_float(&text, width, &value);
    uint64_t bits = float_to_bits(is_infinite ? (double)INFINITY : value, width);
    return make_constant(p, type_scalar(p->types, scalar), bits, loc);
}

Expr *parse_number(Parser *p) {
    const Token *token = take(p);
    Identifier *known = identifier(p, token->text);
    if (known->is_number_known)
        return make_constant(p, type_scalar(p->types, known->number_scalar), known->number,
                             token->loc);
    Str text = atom_str(&p->job->atoms, token->text);
    Str swizzles = split_swizzles(&text), digits = text;
    unsigned base = number_take_base(&digits);
    size_t count = 0;
    while (count < digits.length && is_digit(digits.data[count], base))
        count++;
    Str suffix = {digits.data + count, digits.length - count};
    digits.length = count;

    bool is_float = suffix.length > 0 && strchr(".eEpPfFhH", suffix.data[0]) != NULL;
    Expr *expr = is_float ? read_float(p, text, token->loc)
                          : read_integer(p, digits, suffix, base, token->loc);
    if (expr == NULL)
        return REFUSE_EXPR(p, token->loc, "'%s' is not a valid number", spelling(p, token->text));
    if (swizzles.length != 0)
        return apply_swizzles(p, expr, swizzles, token->loc);
    known->is_number_known = expr->type->scalar != SCALAR_FLOAT16; // whose suffix may be an error
    known->number_scalar = expr->type->scalar;
    known->number = expr->bits;
    return expr;
}

// Reads one character of a quoted literal, which ends with its quote.
static char read_quoted(const char **cursor) {
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    const char *at = *cursor;
    unsigned value = (unsigned char)*at++;
    if (value == '\\') {
        const char *letter = strchr(letters, *at);
        bool is_hexadecimal = *at == 'x';
        unsigned base = is_hexadecimal ? 16 : 8;
        at += is_hexadecimal;
        const char *start = at;
        for (value = 0; is_digit(*at, base) && at - start < 3; at++)
            value = value * base + (unsigned)(*at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10);
        if (at == start && !is_hexadecimal) {
            value = (unsigned char)(letter != NULL ? meanings[letter - letters] : *at);
            at++;
        }
    }
    *cursor = at;
    return (char)value;
}

Expr *parse_character(Parser *p) {
    const Token *token = take(p);
    const char *cursor = spelling(p, token->text) + 1;
    bool is_empty = *cursor == '\'';
    unsigned char value = is_empty ? 0 : (unsigned char)read_quoted(&cursor);
    if (is_empty || *cursor != '\'')
        error_at(p, token->loc, "a character literal holds exactly one character");
    return make_integer(p, SCALAR_UINT, value, token->loc);
}

Expr *parse_string(Parser *p) {
    Expr *expr = new_expr(p, EXPR_STRING, p->types->string, here(p));
    Text text = {.arena = p->arena};
    while (peek(p) == TOKEN_STRING) {
        Str quoted = atom_str(&p->job->atoms, take(p)->text);
        for (const char *cursor = quoted.data + 1; cursor < quoted.data + quoted.length - 1;)
            text_putc(&text, read_quoted(&cursor));
    }
    expr->string = atom_intern(&p->job->atoms, text_finish(&text));
    return expr;
}

Expr *string_characters(Parser *p, const Expr *string) {
    Str text = atom_str(&p->job->atoms, string->string);
    uint32_t count = (uint32_t)text.length + 1;
    const Type *type = type_array(p->types, type_scalar(p->types, SCALAR_INT), count);
    Expr *list = new_expr(p, EXPR_LIST, type, string->loc);
    list->flags = EXPR_HAS_EVEN_ITEMS;
    list->items = NEW_ARRAY(p->arena, Expr *, count);
    list->item_count = count;
    for (uint32_t i = 0; i < count; i++)
        list->items[i] = make_integer(p, SCALAR_INT, (signed char)text.data[i], string->loc);
    return list;
}

// The two values that a `?:` or a select of a literal type chooses between; else null.
static Expr **literal_arms(const Expr *expr) {
    if (expr->kind == EXPR_CONDITIONAL)
        return expr->items + 1;
    return expr->kind == EXPR_INTRINSIC ? expr->call->arguments + 1 : NULL; // select
}

// The least and the greatest of the constants in an expression of literal integers.
typedef struct Extremes {
    int64_t least, greatest;
} Extremes;

static void find_extremes(const Expr *expr, Extremes *extremes) {
    while (expr->kind != EXPR_CONSTANT) {
        Expr **arms = literal_arms(expr);
        if (arms != NULL || expr->kind == EXPR_BINARY)
            find_extremes(arms != NULL ? arms[0] : expr->right, extremes);
        expr = arms != NULL ? arms[1] : expr->kind == EXPR_COMMA ? expr->right : expr->left;
    }
    int64_t value = (int64_t)expr->bits;
    if (value < extremes->least)
        extremes->least = value;
    if (value > extremes->greatest)
        extremes->greatest = value;
}

Scalar natural_scalar(const Expr *expr) {
    Scalar scalar = expr->type->scalar;
    if (scalar != SCALAR_LITERAL_INT)
        return scalar == SCALAR_LITERAL_FLOAT ? SCALAR_FLOAT : scalar;
    Extremes extremes = {0, 0};
    find_extremes(expr, &extremes);
    if (extremes.least >= INT32_MIN && extremes.greatest <= INT32_MAX)
        return SCALAR_INT;
    return extremes.least >= 0 && extremes.greatest <= UINT32_MAX ? SCALAR_UINT : SCALAR_INT64;
}

Expr *settle_naturally(Parser *p, Expr *expr) {
    return type_is_literal(expr->type) ? settle_literal(p, expr, natural_scalar(expr)) : expr;
}

// Arithmetic stays in its own class, so that `(c ? 1 : 3) / 2` is an integer division even when a
// float consumes it. Only the width comes from the consumer.
static Scalar arithmetic_scalar(const Expr *expr, Scalar consumer) {
    if (expr->type->scalar == SCALAR_LITERAL_FLOAT)
        return scalar_is_float(consumer) ? consumer : SCALAR_FLOAT;
    bool is_wide = scalar_is_integer(consumer) && scalar_bytes(consumer) == 8;
    if (is_wide)
        return SCALAR_INT64;
    return expr->op == IR_SHIFT_RIGHT ? natural_scalar(expr)
                                      : SCALAR_INT; // as an int, a shift would copy the sign
}

static Expr *settle_arithmetic(Parser *p, Expr *expr, Scalar consumer) {
    Scalar scalar = arithmetic_scalar(expr, consumer);
    Expr *node = expr;
    for (;; node = node->left) { // down the left of a chain, without recursing
        node->type = type_with_scalar(p->types, node->type, scalar);
        if (node->kind == EXPR_BINARY)
            node->right = settle_literal(p, node->right, scalar);
        if (node->left->kind != EXPR_BINARY || !type_is_literal(node->left->type))
            break;
    }
    node->left = settle_literal(p, node->left, scalar);
    return expr;
}

static Expr *settle_in_place(Parser *p, Expr *expr, Scalar scalar) {
    switch ((ExprKind)expr->kind) {
    case EXPR_CONSTANT:
        expr->bits = convert_constant(expr->type->scalar, scalar, expr->bits);
        break;
    case EXPR_UNARY:
    case EXPR_BINARY:
        return settle_arithmetic(p, expr, scalar);
    case EXPR_CONDITIONAL:
    case EXPR_INTRINSIC: {
        Expr **arms = literal_arms(expr);
        arms[0] = settle_literal(p, arms[0], scalar);
        arms[1] = settle_literal(p, arms[1], scalar);
        break;
    }
    case EXPR_COMMA:
        expr->right = settle_literal(p, expr->right, scalar);
        break;
    default: // a swizzle, a subscript, or a change of shape
        expr->left = settle_literal(p, expr->left, scalar);
        break;
    }
    expr->type = type_with_scalar(p->types, expr->type, scalar);
    return expr;
}

Expr *settle_literal(Parser *p, Expr *expr, Scalar scalar) {
    if (type_is_literal(expr->type) && !scalar_is_literal(scalar))
        expr = settle_in_place(p, expr, scalar);
    if (expr->type->scalar == scalar)
        return expr;
    return cast_node(p, expr, type_with_scalar(p->types, expr->type, scalar));
}
