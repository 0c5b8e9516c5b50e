#include "model/plan.h"

#include <math.h>
#include <stdlib.h>

/* Shorter operands gain nothing from vector code. */
enum { SHORTEST_WIDE = 8 };

/* What the steps that read a slot ask of the step that makes it. */
struct demand {
    bool is_needed;
    size_t depth;      /* the least at which it may run */
    size_t loop_depth; /* the same in a loop, which comes before all else that reads it */
    const struct task *maker;
};

static size_t length_of(const struct plan *plan, size_t slot) {
    return plan->program->slots[slot].length;
}

static void find_places(struct plan *plan) {
    const struct program *program = plan->program;
    const struct step *step = program->steps, *end = step + program->step_count;
    for (size_t i = 0; i < program->slot_count; i++) {
        size_t source = program->slots[i].whole;
        if (step < end && step->output == i) {
            source = i;
            if (step->node.kind == NODE_EITHER)
                source = step->inputs[plan->request.grade == GRADE_ESTIMATE];
            if (step->node.kind == NODE_ALIKE)
                source = step->inputs[plan->request.grade != GRADE_DOUBLE];
            step++;
        }
        const struct place *from = &plan->places[source];
        plan->places[i] = (struct place){.whole = source == i ? i : from->whole,
                                         .first = from->first + program->slots[i].first,
                                         .value = program->slots[i].constant};
    }
}

static struct task task_of(const struct plan *plan, const struct step *step, struct demand demand) {
    size_t longest = length_of(plan, step->output);
    for (size_t j = 0; j < step->input_count; j++)
        if (longest < length_of(plan, step->inputs[j]))
            longest = length_of(plan, step->inputs[j]);
    const struct node *node = &step->node;
    bool is_wide = longest >= SHORTEST_WIDE;
    bool is_looped = is_wide && node->kind >= NODE_KERNEL &&
                     (node->kind != NODE_TOTAL || step->input_count == 1);
    return (struct task){.step = step,
                         .type = is_wide && node->wide ? node->wide : node->type,
                         .depth = is_looped ? demand.loop_depth : demand.depth,
                         .rows = is_looped ? longest : 0};
}

/* Whether a task could take an input a block at a time from its own loop. */
static bool takes_blocks(const struct plan *plan, const struct task *task, size_t slot) {
    return task->rows == length_of(plan, slot) &&
           task->rows == length_of(plan, plan->places[slot].whole);
}

/* d(output)/d(input j) of a scalar step, if that is a constant; else NaN. */
static double fixed_slope(const struct plan *plan, const struct step *step, size_t j) {
    enum node_kind kind = step->node.kind;
    if (kind >= NODE_SUM)
        return kind == NODE_DIFFERENCE && j == 1 ? -1 : 1;
    bool is_scaled = kind == NODE_PRODUCT || (kind == NODE_QUOTIENT && j == 0);
    const double *other = is_scaled ? plan->program->slots[step->inputs[1 - j]].constant : NULL;
    if (!other)
        return NAN;
    return kind == NODE_PRODUCT ? *other : 1 / *other;
}

static void deepen(size_t *depth, size_t least) {
    *depth = *depth < least ? least : *depth;
}

/* Each step runs as late as it can, which puts it in the loop of the first step that reads it. */
static void find_tasks(struct plan *plan, struct demand *demands) {
    for (size_t k = 0; k < plan->request.output_count; k++) {
        size_t whole = plan->places[plan->request.outputs[k]].whole;
        demands[whole] = (struct demand){.is_needed = true, .loop_depth = 1};
        plan->places[whole].is_shared = true;
        plan->places[whole].weight = k == 0;
    }
    for (size_t i = plan->program->step_count; i-- > 0;) {
        const struct step *step = &plan->program->steps[i];
        if (!demands[step->output].is_needed)
            continue;
        struct task *task = &plan->tasks[plan->task_count++];
        *task = task_of(plan, step, demands[step->output]);
        double weight =
            length_of(plan, step->output) == 1 ? plan->places[step->output].weight : NAN;
        for (size_t j = 0; j < step->input_count; j++) {
            size_t whole = plan->places[step->inputs[j]].whole;
            demands[whole].is_needed = true;
            deepen(&demands[whole].depth, task->depth);
            deepen(&demands[whole].loop_depth,
                   task->depth + !takes_blocks(plan, task, step->inputs[j]));
            plan->places[whole].weight += weight * fixed_slope(plan, step, j);
        }
    }
}

static bool are_in_one_loop(const struct task *a, const struct task *b) {
    return a->rows > 0 && a->rows == b->rows && a->depth == b->depth;
}

static int compare_tasks(const void *first, const void *second) {
    const struct task *a = first, *b = second;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    if (a->rows != b->rows)
        return a->rows < b->rows ? -1 : 1;
    return (a->step > b->step) - (a->step < b->step);
}

static bool reads_back_input(const struct plan *plan, const struct step *step, size_t j) {
    enum node_kind kind = step->node.kind;
    return kind == NODE_PRODUCT ? !plan_is_constant(plan, step->inputs[1 - j])
                                : kind == NODE_ELEMENTWISE || (kind == NODE_QUOTIENT && j == 1);
}

static void find_readers(struct plan *plan, struct demand *demands) {
    bool goes_back = plan->request.for_gradients;
    plan->places[0].is_shared = true;
    for (const struct task *task = plan->tasks; task < plan->tasks + plan->task_count; task++) {
        const struct step *step = task->step;
        demands[step->output].maker = task;
        plan->places[step->output].is_read_back =
            goes_back && (step->node.kind == NODE_ELEMENTWISE || step->node.kind == NODE_QUOTIENT);
        for (size_t j = 0; j < step->input_count; j++) {
            struct place *place = plan_place(plan, step->inputs[j]);
            const struct task *maker = demands[place->whole].maker;
            place->last = task;
            place->is_shared |= !maker || !are_in_one_loop(maker, task);
            place->is_read_back |= goes_back && reads_back_input(plan, step, j);
        }
    }
}

static bool is_one_pass(const struct plan *plan, const struct task *first, const struct task *end) {
    for (const struct task *task = first; plan->request.for_gradients && task < end; task++) {
        const struct place *output = &plan->places[task->step->output];
        if (output->is_shared && (length_of(plan, output->whole) > 1 || isnan(output->weight)))
            return false;
    }
    return true;
}

bool plan_make(struct plan *plan, const struct program *program, struct request request,
               struct arena *memory) {
    *plan = (struct plan){.program = program, .request = request};
    plan->places = arena_take(memory, program->slot_count, sizeof *plan->places);
    plan->tasks = arena_take(memory, program->step_count, sizeof *plan->tasks);
    struct demand *demands = plan->tasks ? calloc(program->slot_count, sizeof *demands) : NULL;
    if (!demands)
        return false;
    find_places(plan);
    find_tasks(plan, demands);
    qsort(plan->tasks, plan->task_count, sizeof *plan->tasks, compare_tasks);
    find_readers(plan, demands);
    free(demands);
    for (size_t i = 0; i < program->slot_count; i++)
        plan->places[i].is_kept = plan->places[i].is_shared;
    for (struct task *task = plan->tasks; task < plan->tasks + plan->task_count;) {
        const struct task *end = plan_end_of(plan, task);
        for (bool one_pass = task->rows > 0 && is_one_pass(plan, task, end); task < end; task++) {
            struct place *output = &plan->places[task->step->output];
            task->is_one_pass = one_pass;
            output->is_kept |= output->is_read_back && !one_pass;
        }
    }
    return true;
}

struct task *plan_end_of(const struct plan *plan, const struct task *task) {
    struct task *end = plan->tasks + (task - plan->tasks) + 1;
    while (end < plan->tasks + plan->task_count && are_in_one_loop(task, end))
        end++;
    return end;
}

struct operand plan_operand(const struct plan *plan, size_t slot) {
    const struct place *whole = plan_place(plan, slot);
    size_t first = plan->places[slot].first;
    return (struct operand){.value = whole->value ? whole->value + first : NULL,
                            .adjoint = whole->adjoint ? whole->adjoint + first : NULL,
                            .length = length_of(plan, slot)};
}

struct call plan_call(const struct plan *plan, const struct task *task, struct operand *inputs) {
    const struct step *step = task->step;
    for (size_t j = 0; j < step->input_count; j++)
        inputs[j] = plan_operand(plan, step->inputs[j]);
    return (struct call){.data = step->node.data,
                         .inputs = inputs,
                         .input_count = step->input_count,
                         .output = plan_operand(plan, step->output),
                         .grade = plan->request.grade};
}
