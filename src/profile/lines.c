// Shares work out among lines and functions, along the chain of calls that each instruction remembers. A
// function that stays a call has one chain for all its callers, so they pay for it by their numbers of calls.

#include "front/library.h"
#include "profile/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Work that was done at a place, or reached through it.
typedef struct Charge {
    IrSite place; // a function has the line 0
    double self, total;
    IrSite caller;  // with no file if there is none
    double through; // the part of `total` that came through that caller
} Charge;

typedef ARRAY(Charge) Charges;

// What runs at one site of one function.
typedef struct Load {
    double own, called;
} Load;

typedef struct Ledger {
    Arena arena;
    const IrModule *module;
    const Counting *counting;
    const double *runs;
    double *work_a_call; // for each counted function, with its callees
    double *calls;       // likewise: how often its callers call it
    IrSiteId *callers;   // likewise: the site that calls it most
    Charges lines, functions;
    double work;
} Ledger;

static bool is_users(const IrSite *site) { return site->file && !library_find(site->file); }

static size_t index_of_callee(const Ledger *ledger, const IrInstruction *call) {
    size_t index = 0;
    while (ledger->counting->functions.items[index].original !=
           ledger->module->callees.items[call->immediate])
        index++;
    return index;
}

static void charge_chain(Ledger *ledger, size_t function, IrSiteId id, Load load) {
    const IrSite *sites = ledger->module->sites.items;
    const char *root = ledger->counting->functions.items[function].original->name;
    double total = load.own + load.called, line_self = load.own, function_self = load.own;
    for (bool is_root = false; id && !is_root; id = sites[id].caller) {
        const IrSite *site = &sites[id];
        is_root = !strcmp(site->function, root);
        // The library's functions are listed as the scene calls them, without their helpers.
        if (!site->file || (!is_users(site) && sites[site->caller].file && !is_users(&sites[site->caller])))
            continue;
        IrSite whole = {site->file, site->function, 0, 0};
        ARRAY_PUSH(&ledger->arena, &ledger->functions, (Charge){whole, function_self, .total = total});
        function_self = 0;
        if (!is_users(site)) continue;
        IrSiteId caller = is_root ? ledger->callers[function] : site->caller;
        while (caller && !is_users(&sites[caller])) caller = sites[caller].caller;
        ARRAY_PUSH(&ledger->arena, &ledger->lines, (Charge){*site, line_self, total, sites[caller], total});
        line_self = 0;
    }
}

static void find_callers(Ledger *ledger) {
    double *most = ARENA_NEW(&ledger->arena, double, ledger->counting->functions.count);
    for (size_t i = 0; i < ledger->counting->functions.count; i++) {
        const CountedFunction *counted = &ledger->counting->functions.items[i];
        for (IrValue at = 1; at < counted->original->count; at++) {
            const IrInstruction *instruction = &counted->original->instructions[at];
            if (instruction->op != IR_CALL) continue;
            size_t callee = index_of_callee(ledger, instruction);
            ledger->calls[callee] += ledger->runs[counted->regions[at]];
            if (ledger->runs[counted->regions[at]] <= most[callee]) continue;
            most[callee] = ledger->runs[counted->regions[at]];
            ledger->callers[callee] = instruction->site;
        }
    }
}

static void charge_function(Ledger *ledger, size_t index) {
    const CountedFunction *counted = &ledger->counting->functions.items[index];
    Arena arena = {};
    Load *loads = ARENA_NEW(&arena, Load, ledger->module->sites.count);
    for (IrValue at = 1; at < counted->original->count; at++) {
        const IrInstruction *instruction = &counted->original->instructions[at];
        double runs = ledger->runs[counted->regions[at]];
        loads[instruction->site].own += runs * counted->costs[at];
        if (instruction->op == IR_CALL)
            loads[instruction->site].called +=
                runs * ledger->work_a_call[index_of_callee(ledger, instruction)];
    }
    double calls = fmax(ledger->calls[index], 1);
    for (IrSiteId id = 0; id < ledger->module->sites.count; id++) {
        if (loads[id].own + loads[id].called == 0) continue;
        ledger->work += loads[id].own;
        ledger->work_a_call[index] += (loads[id].own + loads[id].called) / calls;
        charge_chain(ledger, index, id, loads[id]);
    }
    arena_free(&arena);
}

// ---- Adding up ----

static int compare_places(const IrSite *a, const IrSite *b) {
    if (!a->file || !b->file) return !b->file - !a->file;
    int order = strcmp(a->file, b->file);
    if (!order) order = a->line - b->line;
    return order || a->line ? order : strcmp(a->function, b->function);
}

static int by_place_and_caller(const void *left, const void *right) {
    const Charge *a = left, *b = right;
    int order = compare_places(&a->place, &b->place);
    return order ? order : compare_places(&a->caller, &b->caller);
}

static int by_rank(const void *left, const void *right) {
    const Charge *a = left, *b = right;
    if (a->self != b->self) return a->self < b->self ? 1 : -1;
    return a->total != b->total ? (a->total < b->total ? 1 : -1) : compare_places(&a->place, &b->place);
}

// Leaves one charge for each place, with its heaviest caller, in order of rank.
static void add_up(Charges *charges) {
    if (!charges->count) return;
    qsort(charges->items, charges->count, sizeof(Charge), by_place_and_caller);
    Charge *sum = charges->items, previous = *sum;
    for (size_t i = 1; i < charges->count; i++) {
        Charge next = charges->items[i];
        if (!by_place_and_caller(&previous, &next)) next.through += previous.through;
        previous = next;
        if (compare_places(&sum->place, &next.place) != 0) {
            *++sum = next;
            continue;
        }
        sum->self += next.self;
        sum->total += next.total;
        if (next.through <= sum->through) continue;
        sum->caller = next.caller;
        sum->through = next.through;
    }
    charges->count = (size_t)(sum + 1 - charges->items);
    qsort(charges->items, charges->count, sizeof(Charge), by_rank);
}

// ---- Handing over ----

typedef ARRAY(IsomarchSourceFile) SourceFiles;

static const char *text_of_file(const IsomarchScene *scene, const char *name) {
    const char *text = front_file_text(scene->planner.scene, name);
    for (size_t i = 0; !text && scene->player && i < scene->player->shader->programs.count; i++)
        text = front_file_text(scene->player->shader->programs.items[i].program, name);
    return text ? text : "";
}

static IsomarchSourceFile find_file(Arena *arena, const IsomarchScene *scene, SourceFiles *files,
                                    const char *name) {
    for (size_t i = 0; i < files->count; i++)
        if (!strcmp(files->items[i].name, name)) return files->items[i];
    IsomarchSourceFile file = {arena_format(arena, "%s", name),
                               arena_format(arena, "%s", text_of_file(scene, name))};
    ARRAY_PUSH(arena, files, file);
    return file;
}

static const char *text_of_line(Arena *arena, const char *text, int line) {
    for (const char *end; line > 1 && (end = strchr(text, '\n')); line--) text = end + 1;
    text += strspn(text, " \t");
    return arena_string(arena, text, line == 1 ? strcspn(text, "\n") : 0);
}

static void publish_lines(Profile *profile, const IsomarchScene *scene, const Ledger *ledger) {
    const Charges *charges = &ledger->lines;
    Arena *arena = &profile->arena;
    SourceFiles files = {};
    find_file(arena, scene, &files, profile->figures.scene.file);
    IsomarchLineCost *lines = ARENA_NEW(arena, IsomarchLineCost, charges->count);
    profile->figures.renderer_share = 1;
    for (size_t i = 0; i < charges->count; i++) {
        const Charge *charge = &charges->items[i];
        IsomarchSourceFile file = find_file(arena, scene, &files, charge->place.file);
        lines[i] = (IsomarchLineCost){file.name,
                                      arena_format(arena, "%s", charge->place.function),
                                      charge->place.line,
                                      text_of_line(arena, file.text, charge->place.line),
                                      charge->self / ledger->work,
                                      .total = fmin(charge->total / ledger->work, 1)};
        profile->figures.renderer_share = fmax(profile->figures.renderer_share - lines[i].self, 0);
        for (size_t j = 0; j < charges->count; j++)
            if (j != i && charge->caller.line == charges->items[j].place.line &&
                !compare_places(&charge->caller, &charges->items[j].place))
                lines[i].caller = &lines[j];
    }
    profile->figures.lines = lines;
    profile->figures.line_count = charges->count;
    profile->figures.files = files.items;
    profile->figures.file_count = files.count;
}

static void publish_functions(Profile *profile, const Ledger *ledger) {
    IsomarchFunctionCost *functions =
        ARENA_NEW(&profile->arena, IsomarchFunctionCost, ledger->functions.count);
    for (size_t i = 0; i < ledger->functions.count; i++) {
        const Charge *charge = &ledger->functions.items[i];
        functions[i] =
            (IsomarchFunctionCost){arena_format(&profile->arena, "%s", charge->place.file),
                                   arena_format(&profile->arena, "%s", charge->place.function),
                                   charge->self / ledger->work, fmin(charge->total / ledger->work, 1)};
    }
    profile->figures.functions = functions;
    profile->figures.function_count = ledger->functions.count;
}

void lines_attribute(Profile *profile, const IsomarchScene *scene, const Counting *counting,
                     const double *runs) {
    Ledger ledger = {
        .module = counting->functions.items->original->module, .counting = counting, .runs = runs};
    ledger.work_a_call = ARENA_NEW(&ledger.arena, double, counting->functions.count);
    ledger.calls = ARENA_NEW(&ledger.arena, double, counting->functions.count);
    ledger.callers = ARENA_NEW(&ledger.arena, IrSiteId, counting->functions.count);
    find_callers(&ledger);
    for (size_t i = 0; i < counting->functions.count; i++) charge_function(&ledger, i);
    add_up(&ledger.lines);
    add_up(&ledger.functions);
    publish_lines(profile, scene, &ledger);
    publish_functions(profile, &ledger);
    arena_free(&ledger.arena);
}
