// The expressions of #if and #elif (C11 6.10.1), computed in 64 bits as they are parsed.
#include "base/number.h"
#include "hlsl/pp/sightings.h"
#include "hlsl/pp/state.h"

typedef struct Value {
    uint64_t bits;
    bool is_unsigned;
} Value;

typedef struct Condition {
    Preprocessor *pp;
    Token token;      // the next one
    uint32_t ignored; // how many operators around here will not use this operand
    bool has_failed;
} Condition;

static Value truth(bool holds) {
    return (Value){holds, false};
}

static bool is_negative(Value value) {
    return !value.is_unsigned && value.bits >> 63;
}

static void advance(Condition *condition) {
    if (!condition->has_failed)
        condition->token = pp_next(condition->pp);
}

// Reports the first error only, and makes the line seem to end.
static Value fail(Condition *condition, SourceLoc loc, const char *message) {
    if (!condition->has_failed)
        job_error(condition->pp->job, loc, "%s", message);
    condition->has_failed = true;
    condition->token.kind = TOKEN_END;
    return truth(false);
}

static void expect(Condition *condition, TokenKind kind, const char *message) {
    if (condition->token.kind != kind)
        fail(condition, condition->token.loc, message);
}

static Value number_value(Condition *condition, Token token) {
    Str text = pp_spelling(condition->pp, token);
    Value value = {0};
    for (; strchr("uUlL", text.data[text.length - 1]); text.length--)
        value.is_unsigned |= (text.data[text.length - 1] | 0x20) == 'u';
    unsigned base = number_take_base(&text);
    base = base == 10 && text.data[0] == '0' ? 8 : base;
    if (!number_parse_unsigned(text, base, &value.bits))
        return fail(condition, token.loc, "a number in a condition must be a 64-bit integer");
    value.is_unsigned |= value.bits > INT64_MAX;
    return value;
}

static Value character_value(Condition *condition, Token token) {
    static const char letters[] = "abfnrtv\\'\"?";
    static const char meanings[] = "\a\b\f\n\r\t\v\\'\"?";
    Str text = pp_spelling(condition->pp, token);
    text = (Str){text.data + 1, text.length - 2};
    uint64_t code = (unsigned char)text.data[0];
    bool is_valid = text.length == 1;
    if (str_take_prefix(&text, "\\")) {
        const char *letter = text.length == 1 ? strchr(letters, text.data[0]) : NULL;
        unsigned base = str_take_prefix(&text, "x") ? 16 : 8;
        code = letter ? (uint64_t)meanings[letter - letters] : 0;
        is_valid = letter || (number_parse_unsigned(text, base, &code) && code <= UINT8_MAX);
    }
    if (!is_valid)
        return fail(condition, token.loc, "a character in a condition must be one byte");
    return (Value){code > INT8_MAX ? code - (UINT8_MAX + 1) : code, false};
}

// Reads the operand of `defined` or __has_include without expanding it.
static Value query(Condition *condition, const Macro *asker) {
    Preprocessor *pp = condition->pp;
    condition->token = pp_next_raw(pp);
    bool has_parentheses = condition->token.kind == TOKEN_LEFT_PAREN;
    if (asker && !has_parentheses)
        return fail(condition, condition->token.loc, "expected '('");
    bool holds = false;
    if (asker) {
        holds = pp_has_include(pp);
    } else {
        if (has_parentheses)
            condition->token = pp_next_raw(pp);
        expect(condition, TOKEN_IDENTIFIER, "expected a name");
        const Macro *macro = pp_find_macro(pp, condition->token.text);
        SIGHT(pp->job, MACRO, condition->token.loc, condition->token.text, macro);
        holds = macro != NULL;
    }
    if (has_parentheses && !condition->has_failed) {
        condition->token = pp_next_raw(pp);
        expect(condition, TOKEN_RIGHT_PAREN, "expected ')'");
    }
    return truth(holds);
}

static Value name_value(Condition *condition, Token name) {
    const Macro *macro = pp_find_macro(condition->pp, name.text);
    if (macro && macro->kind == MACRO_HAS_INCLUDE)
        return query(condition, macro);
    if (pp_is_word(condition->pp, name, "defined"))
        return query(condition, NULL);
    SIGHT(condition->pp->job, MACRO, name.loc, name.text, macro);
    return truth(pp_is_word(condition->pp, name, "true"));
}

static Value parse_binary(Condition *condition, int lowest);

static Value parse_primary(Condition *condition) {
    Token token = condition->token;
    switch (token.kind) {
    case TOKEN_NUMBER:
        return number_value(condition, token);
    case TOKEN_CHARACTER:
        return character_value(condition, token);
    case TOKEN_IDENTIFIER:
        return name_value(condition, token);
    case TOKEN_LEFT_PAREN: {
        advance(condition);
        Value value = parse_binary(condition, PRECEDENCE_COMMA);
        expect(condition, TOKEN_RIGHT_PAREN, "expected ')' in the condition");
        return value;
    }
    default:
        return fail(condition, token.loc, "expected a value in the condition");
    }
}

static Value parse_unary(Condition *condition) {
    Token token = condition->token;
    if (token.kind != TOKEN_PLUS && token.kind != TOKEN_MINUS && token.kind != TOKEN_TILDE &&
        token.kind != TOKEN_BANG) {
        Value value = parse_primary(condition);
        advance(condition);
        return value;
    }
    advance(condition);
    job_descend(condition->pp->job, token.loc);
    Value value = parse_unary(condition);
    job_ascend(condition->pp->job);
    if (token.kind == TOKEN_BANG)
        return truth(value.bits == 0);
    if (token.kind != TOKEN_PLUS)
        value.bits = ~value.bits + (token.kind == TOKEN_MINUS);
    return value;
}

static uint64_t with_sign(uint64_t bits, bool negate) {
    return negate ? ~bits + 1 : bits;
}

static Value divide(Condition *condition, Token token, Value a, Value b) {
    if (b.bits == 0)
        return condition->ignored ? a : fail(condition, token.loc, "the condition divides by zero");
    uint64_t dividend = with_sign(a.bits, is_negative(a));
    uint64_t divisor = with_sign(b.bits, is_negative(b));
    if (token.kind == TOKEN_SLASH)
        a.bits = with_sign(dividend / divisor, is_negative(a) != is_negative(b));
    else
        a.bits = with_sign(dividend % divisor, is_negative(a));
    return a;
}

static Value shift(TokenKind kind, Value value, uint64_t amount) {
    uint64_t fill = is_negative(value) ? UINT64_MAX : 0;
    if (kind == TOKEN_SHIFT_LEFT)
        value.bits = amount < 64 ? value.bits << amount : 0;
    else
        value.bits = amount < 64 ? ((value.bits ^ fill) >> amount) ^ fill : fill;
    return value;
}

static bool is_less(Value a, Value b) {
    return is_negative(a) != is_negative(b) ? is_negative(a) : a.bits < b.bits;
}

static Value apply(Condition *condition, Token token, Value a, Value b) {
    if (token.kind == TOKEN_SHIFT_LEFT || token.kind == TOKEN_SHIFT_RIGHT)
        return shift((TokenKind)token.kind, a, b.bits);
    if (token.kind == TOKEN_COMMA)
        return b;
    bool is_unsigned = a.is_unsigned || b.is_unsigned;
    a.is_unsigned = b.is_unsigned = is_unsigned;
    // clang-format off
    switch (token.kind) {
    case TOKEN_PIPE_PIPE:     return truth(a.bits || b.bits);
    case TOKEN_AND_AND:       return truth(a.bits && b.bits);
    case TOKEN_EQUAL_EQUAL:   return truth(a.bits == b.bits);
    case TOKEN_BANG_EQUAL:    return truth(a.bits != b.bits);
    case TOKEN_LESS:          return truth(is_less(a, b));
    case TOKEN_GREATER:       return truth(is_less(b, a));
    case TOKEN_LESS_EQUAL:    return truth(!is_less(b, a));
    case TOKEN_GREATER_EQUAL: return truth(!is_less(a, b));
    case TOKEN_PIPE:          return (Value){a.bits | b.bits, is_unsigned};
    case TOKEN_CARET:         return (Value){a.bits ^ b.bits, is_unsigned};
    case TOKEN_AMPERSAND:     return (Value){a.bits & b.bits, is_unsigned};
    case TOKEN_PLUS:          return (Value){a.bits + b.bits, is_unsigned};
    case TOKEN_MINUS:         return (Value){a.bits - b.bits, is_unsigned};
    case TOKEN_STAR:          return (Value){a.bits * b.bits, is_unsigned};
    default:                  return divide(condition, token, a, b);
    }
    // clang-format on
}

static Value parse_operand(Condition *condition, int lowest, bool is_ignored) {
    advance(condition);
    condition->ignored += is_ignored;
    Value value = parse_binary(condition, lowest);
    condition->ignored -= is_ignored;
    return value;
}

static Value parse_choice(Condition *condition, bool takes_first) {
    Value first = parse_operand(condition, PRECEDENCE_COMMA, !takes_first);
    expect(condition, TOKEN_COLON, "expected ':' in the condition");
    Value second = parse_operand(condition, PRECEDENCE_CHOICE, takes_first);
    return (Value){takes_first ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
}

static Value parse_binary(Condition *condition, int lowest) {
    job_descend(condition->pp->job, condition->token.loc);
    Value left = parse_unary(condition);
    while (punctuator_rows[condition->token.kind].precedence >= lowest) {
        Token token = condition->token;
        if (token.kind == TOKEN_QUESTION) {
            left = parse_choice(condition, left.bits != 0);
            continue;
        }
        bool is_decided = token.kind == (left.bits != 0 ? TOKEN_PIPE_PIPE : TOKEN_AND_AND);
        Value right =
            parse_operand(condition, punctuator_rows[token.kind].precedence + 1, is_decided);
        left = apply(condition, token, left, right);
    }
    job_ascend(condition->pp->job);
    return left;
}

bool pp_condition(Preprocessor *pp) {
    Condition condition = {.pp = pp};
    Value value = parse_operand(&condition, PRECEDENCE_COMMA, false);
    expect(&condition, TOKEN_END, "expected an operator in the condition");
    return !condition.has_failed && value.bits != 0;
}
