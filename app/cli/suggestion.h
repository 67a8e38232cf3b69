// Finds the word that a mistyped one was meant to be.

#pragma once

#include <stddef.h>

// Start from (Suggestion){.typed = word}, and offer it each candidate.
typedef struct Suggestion {
    const char *typed;
    size_t distance;
    char question[64]; // "; did you mean 'word'?", or empty while no candidate is near
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);
