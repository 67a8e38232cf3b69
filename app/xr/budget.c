// A late frame is felt more than a soft one, and a change more than either state. So detail goes at once,
// comes back in steps too small to see, and stays as it is while frames take between SPARE and TIGHT of their
// time.

#include "xr/budget.h"

#include "live/support.h"

static const double SPARE = 0.8, AIM = 0.85, TIGHT = 0.93;
// Thrift up to the first is foveation, and beyond it, fewer pixels.
static const double FULL_FOVEATION = 0.7, MOST_THRIFT = FULL_FOVEATION + 4 * M_LN2;
static const double STEP_BACK = 0.04;
static const float MOST_FOVEATION = 2;
enum { PATIENCE = 45, FRAMES_A_STEP = 6, MOST_SETBACKS = 6 };

// What foveation saves depends on the scene, so all of it is tried before any resolution goes.
static void give_up(Budget *budget, double load) {
    double most = budget->thrift < FULL_FOVEATION ? FULL_FOVEATION : MOST_THRIFT;
    budget->thrift = fmin(budget->thrift + log(load / AIM), most);
    if (budget->is_trying && budget->setbacks < MOST_SETBACKS) budget->setbacks++;
    budget->is_trying = false;
}

// Each setback doubles the wait, so that a step which never fits is seldom tried.
static void give_back(Budget *budget) {
    if (++budget->calm_frames < (budget->is_trying ? FRAMES_A_STEP : PATIENCE << budget->setbacks)) return;
    if (budget->is_trying) budget->setbacks = 0;
    budget->thrift = fmax(budget->thrift - STEP_BACK, 0);
    budget->is_trying = true;
    budget->calm_frames = 0;
}

void budget_record(Budget *budget, double milliseconds, double allowed) {
    // One slow frame alone is something else on the machine.
    double load = milliseconds / allowed, lasting = fmin(load, budget->last_load);
    budget->last_load = load;
    if (lasting > TIGHT) give_up(budget, lasting);
    if (load < SPARE)
        give_back(budget);
    else
        budget->calm_frames = 0;
}

float budget_foveation(const Budget *budget) {
    float share = (float)fmin(budget->thrift / FULL_FOVEATION, 1);
    return budget->least_foveation + share * fmaxf(MOST_FOVEATION - budget->least_foveation, 0);
}

double budget_resolution(const Budget *budget) {
    return exp(-0.5 * fmax(budget->thrift - FULL_FOVEATION, 0));
}
