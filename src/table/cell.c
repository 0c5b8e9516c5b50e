#include "table/cell.h"

#include "table/column.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NO_BREAK_SPACE "\xC2\xA0"
#define NARROW_SPACE "\xE2\x80\xAF"
#define MINUS_SIGN "\xE2\x88\x92"

enum { LONGEST_NUMBER = 400, EXACT_DIGITS = 15, EXACT_POWER = 22, HUGE_POWER = 300 };

static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Takes `start` off the front of the cell, if it is there. */
static inline bool skip(struct cell *cell, const char *start) {
    size_t size = strlen(start);
    if (cell->size < size || memcmp(cell->text, start, size) != 0)
        return false;
    cell->text += size;
    cell->size -= size;
    return true;
}

struct cell cell_trim(struct cell cell) {
    while (skip(&cell, " ") || skip(&cell, "\t") || skip(&cell, NO_BREAK_SPACE))
        continue;
    while (cell.size > 0) {
        const char *last = cell.text + cell.size - 1;
        if (*last == ' ' || *last == '\t')
            cell.size--;
        else if (cell.size > 1 && memcmp(last - 1, NO_BREAK_SPACE, 2) == 0)
            cell.size -= 2;
        else
            break;
    }
    return cell;
}

bool cell_equals(struct cell cell, const char *word) {
    return cell.size == strlen(word) && strncasecmp(cell.text, word, cell.size) == 0;
}

size_t cell_unquote(struct cell cell, char *text) {
    size_t size = 0;
    for (size_t i = 0; i < cell.size; i += cell.quoted && cell.text[i] == '"' ? 2 : 1)
        text[size++] = cell.text[i];
    return size;
}

/* Takes digits off the front, and appends them to `sum`, which wraps when there are many. */
static size_t skip_digits(struct cell *cell, uint64_t *sum) {
    size_t count = 0;
    for (; count < cell->size && cell->text[count] >= '0' && cell->text[count] <= '9'; count++)
        *sum = *sum * 10 + (uint64_t)(cell->text[count] - '0');
    cell->text += count;
    cell->size -= count;
    return count;
}

/* True for a minus. */
static bool skip_sign(struct cell *cell) {
    return !skip(cell, "+") && (skip(cell, "-") || skip(cell, MINUS_SIGN));
}

/* An unsigned decimal number, taken apart. */
struct numeral {
    uint64_t digits;
    size_t whole, decimals; /* counts of digits */
    char mark;              /* '.', ',' or none */
    bool has_exponent, exponent_is_signed;
    int exponent;
};

static bool parse_numeral(struct cell cell, struct numeral *numeral) {
    *numeral = (struct numeral){0};
    numeral->whole = skip_digits(&cell, &numeral->digits);
    if (skip(&cell, ".") || skip(&cell, ",")) {
        numeral->mark = cell.text[-1];
        numeral->decimals = skip_digits(&cell, &numeral->digits);
    }
    if (numeral->whole + numeral->decimals == 0 || (numeral->mark == ',' && !numeral->decimals))
        return false;
    /* Fortran writes 1.0D-03. */
    numeral->has_exponent = skip(&cell, "e") || skip(&cell, "E") ||
                            (numeral->mark && (skip(&cell, "D") || skip(&cell, "d")));
    if (numeral->has_exponent) {
        size_t before = cell.size;
        bool negative = skip_sign(&cell);
        numeral->exponent_is_signed = cell.size < before;
        uint64_t power = 0;
        size_t count = skip_digits(&cell, &power);
        if (count == 0 || count > 4)
            return false;
        numeral->exponent = negative ? -(int)power : (int)power;
    }
    return cell.size == 0;
}

static double numeral_value(struct cell cell, const struct numeral *numeral) {
    /* When digits and power of ten are both exact, one operation rounds correctly (Clinger, "How
     * to read floating point numbers accurately"), several times faster than strtod. */
    int power = numeral->exponent - (int)numeral->decimals;
    if (numeral->whole + numeral->decimals <= EXACT_DIGITS && abs(power) <= EXACT_POWER)
        return power < 0 ? (double)numeral->digits / POWERS[-power]
                         : (double)numeral->digits * POWERS[power];
    char plain[LONGEST_NUMBER + 16];
    memcpy(plain, cell.text, numeral->whole);
    size_t size = numeral->whole;
    if (numeral->mark)
        memcpy(plain + size, cell.text + size + 1, numeral->decimals);
    size += numeral->decimals;
    plain[size++] = 'e';
    plain[size++] = power < 0 ? '-' : '+';
    for (int unit = 10000; unit > 0; unit /= 10)
        plain[size++] = (char)('0' + abs(power) / unit % 10);
    plain[size] = '\0';
    return strtod(plain, NULL);
}

static enum cell_form numeral_form(struct cell cell, const struct numeral *numeral) {
    bool leading_zero = cell.text[0] == '0';
    if (numeral->mark) {
        bool unsure = !leading_zero && numeral->whole >= 1 && numeral->whole <= 3 &&
                      numeral->decimals == 3 && !numeral->has_exponent;
        if (numeral->mark == '.')
            return unsure ? CELL_POINT_UNSURE : CELL_POINT;
        return unsure ? CELL_COMMA_UNSURE : CELL_COMMA;
    }
    if (numeral->has_exponent)
        return numeral->whole == 4 && !numeral->exponent_is_signed ? CELL_LABEL : CELL_EXPONENT;
    bool inexact = numeral->whole > EXACT_DIGITS + 1 || numeral->digits > COLUMN_LARGEST_INTEGER;
    return inexact || (leading_zero && numeral->whole > 1) ? CELL_LABEL : CELL_INTEGER;
}

static bool skip_separator(struct cell *cell) {
    return skip(cell, ",") || skip(cell, ".") || skip(cell, " ") || skip(cell, "'") ||
           skip(cell, "’") || skip(cell, NO_BREAK_SPACE) || skip(cell, NARROW_SPACE);
}

/* Up to three digits, groups of three, and perhaps decimals. */
static bool is_grouped(struct cell cell) {
    uint64_t ignored = 0;
    size_t count = skip_digits(&cell, &ignored), groups = 0;
    if (count == 0 || count > 3)
        return false;
    for (count = 3; count == 3 && skip_separator(&cell); groups += count == 3)
        count = skip_digits(&cell, &ignored);
    return groups > 0 && count > 0 && cell.size == 0;
}

static enum cell_form read_word(struct cell cell, struct cell magnitude, double *value) {
    static const char *const absent[] = {"na", "n/a", "#n/a", "<na>", "null", "none", "-",
                                         "--", "---", "–",    "—",    "...",  "…"};
    if (cell_equals(magnitude, "inf") || cell_equals(magnitude, "infinity")) {
        *value = INFINITY;
        return CELL_EXPONENT;
    }
    if (cell_equals(cell, "true") || cell_equals(cell, "false")) {
        *value = cell_equals(cell, "true");
        return CELL_BOOLEAN;
    }
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
        if (cell_equals(cell, absent[i]))
            return CELL_ABSENT;
    if (cell_equals(magnitude, "nan"))
        return CELL_ABSENT;
    return cell.size == 0 ? CELL_EMPTY : is_grouped(magnitude) ? CELL_GROUPED : CELL_TEXT;
}

enum cell_form cell_read(struct cell cell, double *value) {
    cell = cell_trim(cell);
    struct cell magnitude = cell;
    bool negative = skip_sign(&magnitude);
    struct numeral numeral;
    double size = NAN;
    enum cell_form form;
    if (magnitude.size <= LONGEST_NUMBER && parse_numeral(magnitude, &numeral)) {
        if (value || numeral.exponent + (int)numeral.whole > HUGE_POWER)
            size = numeral_value(magnitude, &numeral);
        form = isinf(size) ? CELL_TEXT : numeral_form(magnitude, &numeral);
        size = isinf(size) ? NAN : size;
    } else {
        form = read_word(cell, magnitude, &size);
    }
    if (value)
        *value = negative ? -size : size;
    return form;
}

bool cell_is_guarded(struct cell cell) {
    if (cell.size == 0 || cell.text[0] != '\'')
        return false;
    struct cell rest = {cell.text + 1, cell.size - 1, cell.quoted};
    return cell_read(rest, NULL) != CELL_TEXT || strchr("=+-@'\t", rest.text[0]);
}

void endings_add(struct endings *endings, struct cell number) {
    if (endings->count == 1 || endings->last < endings->shortest)
        endings->shortest = endings->last;
    size_t mark = 0;
    while (mark < number.size && number.text[mark] != '.' && number.text[mark] != ',')
        mark++;
    endings->last = mark < number.size ? number.size - mark - 1 : 0;
    endings->count++;
}

bool endings_look_cut(const struct endings *endings) {
    /* A few short numbers that someone typed, such as 0.12, 0.15, 0.2, set no pattern. */
    enum { DIGITS_OF_A_PATTERN = 12 };
    return endings->last < endings->shortest &&
           (endings->count - 1) * endings->shortest >= DIGITS_OF_A_PATTERN;
}

/* Writes digits / 10^decimals as printf's %g would, from its last character backwards. */
static size_t write_decimal(bool negative, uint64_t digits, int decimals, char *text) {
    char own[CELL_NUMBER_ROOM], *end = own + sizeof own, *first = end;
    int power = 0;
    while (power < decimals && POWERS[decimals - power] > (double)digits)
        power++;
    if (power > 4) {
        char exponent[] = {'e', '-', (char)('0' + power / 10), (char)('0' + power % 10)};
        first = memcpy(end - sizeof exponent, exponent, sizeof exponent);
        decimals -= power;
    }
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0)
            *--first = '.';
        *--first = (char)('0' + digits % 10);
    }
    if (negative)
        *--first = '-';
    memcpy(text, first, (size_t)(end - first));
    return (size_t)(end - first);
}

size_t cell_write_number(double value, char *text) {
    double size = fabs(value), most = POWERS[EXACT_DIGITS];
    int decimals = 1, length = 0;
    /* Clinger's rule again: it finds a short decimal several times faster than printf. */
    for (; decimals <= EXACT_POWER && size * POWERS[decimals] < most - 1; decimals++) {
        uint64_t digits = (uint64_t)(int64_t)(size * POWERS[decimals] + 0.5);
        if ((double)digits / POWERS[decimals] == size)
            return write_decimal(signbit(value), digits, decimals, text);
    }
    bool needs_more = decimals > 1 && decimals <= EXACT_POWER;
    for (int count = EXACT_DIGITS + needs_more; count <= 17; count++) {
        length = snprintf(text, CELL_NUMBER_ROOM, "%.*g", count, value);
        if (count < 17 && strtod(text, NULL) == value)
            break;
    }
    return (size_t)(strpbrk(text, ".en") ? length : length + snprintf(text + length, 3, ".0"));
}
