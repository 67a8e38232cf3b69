#include "support/random_field.h"

#include "ir/builder.h"
#include "support/random_kernel.h"

#include <math.h>

float random_between(uint32_t *random, float low, float high) {
    return low + (high - low) * (float)(random_next(random) >> 8) / (1 << 24);
}

static IrValue random_step(IrBuilder *builder, uint32_t *random, const IrValue *values, uint32_t count) {
    static const IrOp TESTS[] = {IR_LESS, IR_LESS_EQUAL, IR_EQUAL};
    IrValue picks[5];
    for (size_t i = 0; i < COUNT_OF(picks); i++)
        picks[i] = values[count - 1 - random_next(random) % (1 + random_next(random) % count)];
    if (random_next(random) % 4 == 0)
        picks[1] = ir_float(builder, roundf(random_between(random, -12, 12)) / 4);
    // Half of the steps are the ops that distance functions are mostly made of.
    IrOp last = random_next(random) % 2 ? IR_ABS : IR_POW;
    IrOp op = (IrOp)(IR_SELECT + random_next(random) % (last - IR_SELECT + 1));
    if (op != IR_SELECT) return ir_binary(builder, op, picks[0], ir_ops[op].signature[3] ? picks[1] : 0);
    IrValue condition = ir_binary(builder, TESTS[random_next(random) % 3], picks[0], picks[1]);
    IrValue other = ir_unary(builder, IR_NOT, ir_binary(builder, IR_LESS, picks[2], picks[4]));
    if (random_next(random) % 2)
        condition = ir_binary(builder, random_next(random) % 2 ? IR_AND : IR_OR, condition, other);
    return ir_select(builder, condition, picks[2], picks[3]);
}

const IrFunction *random_field(IrModule *module, uint32_t *random) {
    IrBuilder builder = ir_begin(module);
    IrValue values[16];
    for (uint32_t i = 0; i < COUNT_OF(values); i++)
        values[i] = i < 3    ? ir_parameter(&builder, IR_FLOAT)
                    : i == 3 ? ir_uniform(&builder, IR_FLOAT, 0)
                             : random_step(&builder, random, values, i);
    return ir_finish(&builder, "random", &values[COUNT_OF(values) - 1], 1);
}
