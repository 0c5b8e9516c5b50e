/* Blocks have a fixed size, and each has its own tally of every sum over rows. The tallies are
 * added in a fixed order, so the result does not depend on which thread took which block. */
#include "model/loop.h"

#include "model/team.h"

#include <math.h>

enum {
    BLOCK = 256, /* rows */
    SPARE = 64,  /* so few left over join the last block */
    BUFFER = BLOCK + SPARE + PADDING,
    KERNEL_WORK = 100,          /* for a row, in elementwise steps */
    LEAST_SHARED_WORK = 100000, /* less is done before a thread has woken */
};

/* A pointer that is `first + block * stride`. */
struct mover {
    double **pointer;
    double *first;
    size_t stride;
};

/* One thread's calls, and the block that they point at. */
struct hand {
    struct call *calls;
    struct mover *movers;
    size_t mover_count, rows;
};

struct loop {
    const struct task *tasks;
    size_t count, rows, blocks;
    bool is_one_pass;
    struct hand *hands;
    size_t hand_count;
    double *tallies; /* `width` for each block: first the outputs, then the scalars' adjoints */
    double **sums;   /* where each tally's sum goes */
    size_t width, output_count, tally_count;
};

/* The state of laying out one hand. A buffer is used again as soon as it is free. */
struct layout {
    struct loop *loop;
    struct plan *plan;
    struct hand *hand;
    double *fresh;
    double **free;
    size_t free_count;
};

static double *take_buffer(struct layout *layout) {
    if (layout->free_count > 0)
        return layout->free[--layout->free_count];
    layout->fresh += BUFFER;
    return layout->fresh - BUFFER;
}

static void release(struct layout *layout, double **buffer) {
    if (*buffer)
        layout->free[layout->free_count++] = *buffer;
    *buffer = NULL;
}

static void let_move(const struct layout *layout, double **pointer, size_t stride) {
    struct hand *hand = layout->hand;
    if (layout->loop->blocks > 1 && *pointer)
        hand->movers[hand->mover_count++] = (struct mover){pointer, *pointer, stride};
}

/* Turns a pointer to a scalar into one to each block's tally of it. */
static void tally(const struct layout *layout, double **pointer) {
    struct loop *loop = layout->loop;
    loop->sums[loop->tally_count] = *pointer;
    *pointer = loop->tallies + loop->tally_count++;
    let_move(layout, pointer, loop->width);
}

static void lay_out_forward(struct layout *layout, const struct task *task, struct call *call,
                            struct operand *inputs) {
    const struct step *step = task->step;
    struct place *output = plan_place(layout->plan, step->output);
    if (!output->is_kept)
        output->value = take_buffer(layout);
    *call = plan_call(layout->plan, task, inputs);
    if (call->output.length == 1)
        tally(layout, &call->output.value);
    else if (output->is_kept)
        let_move(layout, &call->output.value, BLOCK);
    for (size_t j = 0; j < step->input_count; j++) {
        struct place *place = plan_place(layout->plan, step->inputs[j]);
        if (place->is_kept && inputs[j].length > 1)
            let_move(layout, &inputs[j].value, BLOCK);
        if (!place->is_kept && !place->is_read_back && place->last == task)
            release(layout, &place->value);
    }
}

static void lay_out_backward(struct layout *layout, const struct step *step, struct call *call) {
    struct place *output = plan_place(layout->plan, step->output);
    struct operand *inputs = (struct operand *)call->inputs;
    call->output.adjoint =
        layout->loop->is_one_pass && call->output.length == 1 ? &output->weight : output->adjoint;
    if (output->is_shared && call->output.length > 1)
        let_move(layout, &call->output.adjoint, BLOCK);
    for (size_t j = 0; j < step->input_count; j++) {
        struct place *place = plan_place(layout->plan, step->inputs[j]);
        /* An input whose slope is 1 takes over the output's adjoint, and needs no work. */
        bool is_copy =
            step->node.kind == NODE_SUM || (step->node.kind == NODE_DIFFERENCE && j == 0);
        if (inputs[j].length == 1 && inputs[j].adjoint) {
            inputs[j].is_first = true;
            tally(layout, &inputs[j].adjoint);
        } else if (place->is_shared) {
            let_move(layout, &inputs[j].adjoint, BLOCK);
        } else if (is_copy && !place->adjoint && !output->is_shared && output->adjoint) {
            place->adjoint = output->adjoint;
            output->adjoint = NULL;
        } else {
            inputs[j].is_first = !place->adjoint;
            inputs[j].adjoint = place->adjoint =
                place->adjoint ? place->adjoint : take_buffer(layout);
        }
    }
    if (!output->is_shared)
        release(layout, &output->adjoint);
    if (!output->is_kept)
        release(layout, &output->value);
}

static void set_rows(const struct loop *loop, struct hand *hand, size_t rows) {
    for (struct call *call = hand->calls; call < hand->calls + loop->count; call++) {
        struct operand *inputs = (struct operand *)call->inputs;
        for (size_t j = 0; j < call->input_count; j++)
            inputs[j].length = inputs[j].length > 1 ? rows : 1;
        call->output.length = call->output.length > 1 ? rows : 1;
    }
    hand->rows = rows;
}

static bool lay_out(struct loop *loop, struct plan *plan, struct hand *hand, size_t operand_count,
                    struct arena *memory) {
    struct layout layout = {.loop = loop, .plan = plan, .hand = hand};
    layout.fresh = arena_doubles(memory, 2 * loop->count * BUFFER);
    layout.free = arena_take(memory, 2 * loop->count, sizeof *layout.free);
    hand->calls = arena_take(memory, loop->count, sizeof *hand->calls);
    hand->movers = arena_take(memory, 2 * operand_count + loop->count, sizeof *hand->movers);
    struct operand *inputs = arena_take(memory, operand_count, sizeof *inputs);
    if (!inputs)
        return false;
    loop->tally_count = 0;
    for (size_t i = 0; i < loop->count; inputs += hand->calls[i++].input_count)
        lay_out_forward(&layout, &loop->tasks[i], &hand->calls[i], inputs);
    loop->output_count = loop->tally_count;
    for (size_t i = loop->count; plan->request.for_gradients && i-- > 0;)
        lay_out_backward(&layout, loop->tasks[i].step, &hand->calls[i]);

    set_rows(loop, hand, loop->blocks > 1 ? BLOCK + SPARE : loop->rows);
    for (size_t i = 0; i < loop->count; i++) {
        struct call *call = &hand->calls[i];
        size_t length = (scratch_length_of(loop->tasks[i].type, call) + 7) / 8 * 8;
        if (length > 0)
            call->scratch =
                arena_doubles(memory, loop->is_one_pass ? length : length * loop->blocks);
        if (!loop->is_one_pass)
            let_move(&layout, &call->scratch, length);
    }
    return !memory->has_failed;
}

/* Threads would add to one adjoint from two blocks if two slices, with their padding, overlapped.
 */
static bool may_share(const struct loop *loop, const struct plan *plan) {
    size_t work = 0, slice = NO_SLOT;
    for (const struct task *task = loop->tasks; task < loop->tasks + loop->count; task++) {
        work += task->step->node.kind == NODE_KERNEL ? KERNEL_WORK : 1;
        for (size_t j = 0; j < task->step->input_count; j++) {
            size_t slot = task->step->inputs[j];
            struct operand input = plan_operand(plan, slot);
            if (!input.adjoint || input.length == 1 || plan->places[slot].whole == slot)
                continue;
            if (slice != NO_SLOT && plan_operand(plan, slice).adjoint != input.adjoint)
                return false;
            slice = slot;
        }
    }
    return work * loop->rows >= LEAST_SHARED_WORK;
}

void *loop_new(struct plan *plan, const struct task *first, const struct task *end,
               struct arena *memory) {
    struct loop *loop = arena_take(memory, 1, sizeof *loop);
    if (!loop)
        return NULL;
    size_t rows = first->rows, operand_count = 0;
    *loop = (struct loop){.tasks = first,
                          .count = (size_t)(end - first),
                          .rows = rows,
                          .blocks = rows > SPARE ? (rows - SPARE + BLOCK - 1) / BLOCK : 1,
                          .is_one_pass = first->is_one_pass};
    size_t threads = plan->request.threads > 1 && may_share(loop, plan) ? plan->request.threads : 1;
    loop->hand_count = threads < loop->blocks ? threads : loop->blocks;
    for (const struct task *task = first; task < end; task++) {
        operand_count += task->step->input_count + 1;
        loop->width += plan_operand(plan, task->step->output).length == 1;
        for (size_t j = 0; j < task->step->input_count; j++)
            loop->width += plan_operand(plan, task->step->inputs[j]).length == 1;
    }
    loop->tallies = arena_doubles(memory, loop->blocks * loop->width);
    loop->sums = arena_take(memory, loop->width, sizeof *loop->sums);
    loop->hands = arena_take(memory, loop->hand_count, sizeof *loop->hands);
    for (size_t h = 0; loop->hands && h < loop->hand_count; h++)
        if (!lay_out(loop, plan, &loop->hands[h], operand_count, memory))
            return NULL;
    return loop->hands ? loop : NULL;
}

struct pass {
    const struct loop *loop;
    bool forwards, backwards, with_gradient;
};

static void run_hand(const void *context, size_t number) {
    const struct pass *pass = context;
    const struct loop *loop = pass->loop;
    const struct task *tasks = loop->tasks;
    struct hand *hand = &loop->hands[number];
    struct call *calls = hand->calls;
    for (size_t i = 0; i < loop->count; i++)
        calls[i].with_gradient = pass->with_gradient;
    for (size_t block = number; block < loop->blocks; block += loop->hand_count) {
        size_t rows = block + 1 < loop->blocks ? BLOCK : loop->rows - block * BLOCK;
        if (rows != hand->rows)
            set_rows(loop, hand, rows);
        for (const struct mover *m = hand->movers; m < hand->movers + hand->mover_count; m++)
            *m->pointer = m->first + block * m->stride;
        for (size_t i = 0; pass->forwards && i < loop->count; i++)
            tasks[i].type->forward(&calls[i]);
        for (size_t i = loop->count; pass->backwards && i-- > 0;)
            tasks[i].type->backward(&calls[i]);
    }
}

/* Minus infinity wins over NaN, as in any total. */
static double sum_of_tally(const struct loop *loop, size_t t) {
    double sum = 0;
    bool rejects = false;
    for (size_t block = 0; block < loop->blocks; block++) {
        sum += loop->tallies[block * loop->width + t];
        rejects |= loop->tallies[block * loop->width + t] == -INFINITY;
    }
    return rejects ? -INFINITY : sum;
}

static void run(const struct call *call, bool forwards, bool backwards) {
    const struct loop *loop = call->data;
    struct pass pass = {loop, forwards, backwards, call->with_gradient};
    team_run(loop->hand_count > 1 ? call->team : NULL, loop->hand_count, run_hand, &pass);
    for (size_t t = 0; forwards && t < loop->output_count; t++)
        *loop->sums[t] = sum_of_tally(loop, t);
    for (size_t t = loop->output_count; backwards && t < loop->tally_count; t++)
        *loop->sums[t] += sum_of_tally(loop, t);
}

static void forward(const struct call *call) {
    run(call, true, call->with_gradient && ((const struct loop *)call->data)->is_one_pass);
}

static void backward(const struct call *call) {
    if (!((const struct loop *)call->data)->is_one_pass)
        run(call, false, true);
}

const struct node_type loop_node = {.forward = forward, .backward = backward};
