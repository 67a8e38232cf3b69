// Holds frames within their time, by giving up detail in the periphery first, and then resolution.

#pragma once

// Start from zero, but for the first field.
typedef struct Budget {
    float least_foveation;
    double thrift;    // how much is given up: about the logarithm of the time saved
    double last_load; // the last frame's time, as a share of what it was allowed
    int calm_frames;  // in a row that had time to spare
    int setbacks;     // how often lately giving detail back has made frames late
    bool is_trying;   // the last change gave detail back
} Budget;

void budget_record(Budget *budget, double milliseconds, double allowed);

// For the next frame.
float budget_foveation(const Budget *budget);
double budget_resolution(const Budget *budget); // the share of each side, from 1/4 to 1
