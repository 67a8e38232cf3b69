// Ranks candidates by edit distance, in which swapping two neighbouring letters is one edit.

#include "cli/suggestion.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 32 };

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t table[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) table[i][0] = i;
    for (size_t j = 0; j <= b_length; j++) table[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        for (size_t j = 1; j <= b_length; j++) {
            size_t best = smaller(table[i - 1][j], table[i][j - 1]) + 1;
            best = smaller(best, table[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            table[i][j] = swapped ? smaller(best, table[i - 2][j - 2] + 1) : best;
        }
    }
    return table[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    const char *typed = suggestion->typed + strspn(suggestion->typed, "-");
    const char *word = candidate + strspn(candidate, "-");
    size_t typed_length = strcspn(typed, "="), length = strlen(word);
    if (typed_length > LONGEST_WORD || length > LONGEST_WORD) return;
    bool same_start = typed_length >= 3 && strncmp(typed, word, smaller(typed_length, length)) == 0;
    size_t distance = edit_distance(typed, typed_length, word, length);
    if (!same_start && distance > (length + 1) / 3) return;
    if (suggestion->question[0] && distance >= suggestion->distance) return;
    suggestion->distance = distance;
    snprintf(suggestion->question, sizeof suggestion->question, "; did you mean '%s'?", candidate);
}
