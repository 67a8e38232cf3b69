// Control flow under a mask, calls, and a function's entry and exit.

#include "jit/generator.h"

#include <string.h>

// A side of a branch that costs less than this runs without a test of whether any lane wants it.
enum { UNTESTED_COST = 6 };

static void generate_range(Generator *generator, IrValue begin, IrValue end, const Packet *mask);

static const IrInstruction *instruction_at(const Generator *generator, IrValue value) {
    return &generator->function->instructions[value];
}

// Only AVX-512 has registers of one bit a lane. Elsewhere LLVM would repack such a vector at the edge of
// every block, so there a varying bool is a word of ones or zeros.
LLVMTypeRef generator_type(const Generator *generator, IrType type, bool varying) {
    if (type == IR_BOOL && varying && !jit_has_mask_registers(generator->target)) type = IR_INT;
    LLVMTypeRef scalar = type == IR_FLOAT ? LLVMFloatTypeInContext(generator->context)
                                          : LLVMIntTypeInContext(generator->context, type == IR_INT ? 32 : 1);
    return varying ? LLVMVectorType(scalar, (unsigned)generator->target->vector_lanes) : scalar;
}

LLVMValueRef generator_bool(const Generator *generator, LLVMValueRef bits) {
    bool varying = LLVMGetTypeKind(LLVMTypeOf(bits)) == LLVMVectorTypeKind;
    return LLVMBuildSExtOrBitCast(generator->builder, bits, generator_type(generator, IR_BOOL, varying), "");
}

LLVMValueRef generator_test(const Generator *generator, LLVMValueRef value) {
    if (LLVMTypeOf(value) != generator_type(generator, IR_INT, true)) return value;
    if (LLVMIsASExtInst(value) && LLVMGetInstructionParent(value) == LLVMGetInsertBlock(generator->builder))
        return LLVMGetOperand(value, 0);
    return LLVMBuildICmp(generator->builder, LLVMIntSLT, value, LLVMConstNull(LLVMTypeOf(value)), "");
}

LLVMValueRef generator_splat(const Generator *generator, LLVMValueRef scalar, bool varying) {
    if (!varying) return scalar;
    if (LLVMTypeOf(scalar) == generator_type(generator, IR_BOOL, false))
        scalar = LLVMBuildSExtOrBitCast(generator->builder, scalar,
                                        LLVMGetElementType(generator_type(generator, IR_BOOL, true)), "");
    LLVMValueRef blank =
        LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), (unsigned)generator->target->vector_lanes));
    LLVMValueRef first =
        LLVMBuildInsertElement(generator->builder, blank, scalar, LLVMConstNull(generator->int_type), "");
    return LLVMBuildShuffleVector(generator->builder, first, blank,
                                  LLVMConstNull(generator_type(generator, IR_INT, true)), "");
}

LLVMValueRef generator_int(const Generator *generator, int64_t value, bool varying) {
    return generator_splat(generator, LLVMConstInt(generator->int_type, (uint32_t)value, false), varying);
}

LLVMValueRef generator_count_from(const Generator *generator, int first, int count) {
    LLVMValueRef elements[JIT_MAX_LANES];
    for (int i = 0; i < count; i++) elements[i] = generator_int(generator, first + i, false);
    return LLVMConstVector(elements, (unsigned)count);
}

LLVMBasicBlockRef generator_block(const Generator *generator) {
    return LLVMAppendBasicBlockInContext(generator->context, generator->entry, "");
}

LLVMValueRef generator_intrinsic(const Generator *generator, const char *name, LLVMValueRef *arguments,
                                 unsigned count) {
    LLVMTypeRef type = LLVMTypeOf(*arguments);
    LLVMValueRef intrinsic =
        LLVMGetIntrinsicDeclaration(generator->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(generator->builder, LLVMGlobalGetValueType(intrinsic), intrinsic, arguments, count,
                          "");
}

// Leaves are made afresh at each use, so that they hold no register in between.
LLVMValueRef generator_part(Generator *generator, IrValue value, int part, bool varying) {
    const IrInstruction *instruction = instruction_at(generator, value);
    LLVMTypeRef type = generator_type(generator, instruction->type, false);
    LLVMValueRef scalar = generator->values[value].parts[0];
    if (generator->varying[value]) return generator->values[value].parts[part];
    if (instruction->op == IR_UNIFORM)
        scalar = memory_uniform(generator, instruction->type, instruction->immediate);
    if (instruction->op == IR_UNDEFINED) scalar = LLVMConstNull(type);
    if (instruction->op == IR_CONSTANT)
        scalar = LLVMConstTruncOrBitCast(generator_int(generator, instruction->immediate, false), type);
    return generator_splat(generator, scalar, varying);
}

static Packet packet_of(Generator *generator, IrValue value, bool varying) {
    Packet packet = {};
    for (int part = 0; part < generator_parts(generator, varying); part++)
        packet.parts[part] = generator_part(generator, value, part, varying);
    return packet;
}

static Packet zero_packet(const Generator *generator, IrValue value) {
    Packet packet = {};
    bool varying = generator->varying[value];
    for (int part = 0; part < generator_parts(generator, varying); part++)
        packet.parts[part] =
            LLVMConstNull(generator_type(generator, instruction_at(generator, value)->type, varying));
    return packet;
}

static Packet select_packets(const Generator *generator, const Packet *condition, const Packet *a,
                             const Packet *b) {
    Packet packet = {};
    for (int part = 0; part < generator->parts; part++)
        packet.parts[part] =
            LLVMBuildSelect(generator->builder, generator_test(generator, condition->parts[part]),
                            a->parts[part], b->parts[part], "");
    return packet;
}

static void add_incoming(Packet *phis, Packet values, LLVMBasicBlockRef from) {
    for (int part = 0; part < MAX_PARTS && phis->parts[part]; part++)
        LLVMAddIncoming(phis->parts[part], &values.parts[part], &from, 1);
}

static Packet start_phis(const Generator *generator, Packet values, LLVMBasicBlockRef from) {
    Packet phis = {};
    for (int part = 0; part < MAX_PARTS && values.parts[part]; part++)
        phis.parts[part] = LLVMBuildPhi(generator->builder, LLVMTypeOf(values.parts[part]), "");
    add_incoming(&phis, values, from);
    return phis;
}

// Ends the current block with a jump, and returns that block.
static LLVMBasicBlockRef jump(const Generator *generator, LLVMBasicBlockRef to) {
    LLVMBasicBlockRef from = LLVMGetInsertBlock(generator->builder);
    LLVMBuildBr(generator->builder, to);
    LLVMPositionBuilderAtEnd(generator->builder, to);
    return from;
}

// ---- Masks ----

static Packet narrow_mask(Generator *generator, const Packet *mask, IrValue condition, bool wanted) {
    Packet narrowed = packet_of(generator, condition, true);
    for (int part = 0; part < generator->parts; part++) {
        LLVMValueRef holds =
            wanted ? narrowed.parts[part] : LLVMBuildNot(generator->builder, narrowed.parts[part], "");
        narrowed.parts[part] = LLVMBuildAnd(generator->builder, mask->parts[part], holds, "");
    }
    return narrowed;
}

static LLVMTypeRef lane_bits_type(const Generator *generator) {
    return LLVMIntTypeInContext(generator->context, (unsigned)generator->target->vector_lanes);
}

static LLVMValueRef any_lane(const Generator *generator, const Packet *mask) {
    LLVMValueRef any = mask->parts[0];
    for (int part = 1; part < generator->parts; part++)
        any = LLVMBuildOr(generator->builder, any, mask->parts[part], "");
    return LLVMBuildIsNotNull(
        generator->builder,
        LLVMBuildBitCast(generator->builder, generator_test(generator, any), lane_bits_type(generator), ""),
        "");
}

static LLVMValueRef first_lane_of(const Generator *generator, int part) {
    return LLVMConstInt(LLVMInt64TypeInContext(generator->context),
                        (uint64_t)part * (uint64_t)generator->target->vector_lanes, false);
}

static LLVMValueRef mask_to_bits(const Generator *generator, const Packet *mask) {
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef bits = first_lane_of(generator, 0);
    for (int part = 0; part < generator->parts; part++) {
        LLVMValueRef some =
            LLVMBuildZExt(builder,
                          LLVMBuildBitCast(builder, generator_test(generator, mask->parts[part]),
                                           lane_bits_type(generator), ""),
                          LLVMTypeOf(bits), "");
        bits =
            LLVMBuildOr(builder, bits, LLVMBuildShl(builder, some, first_lane_of(generator, part), ""), "");
    }
    return bits;
}

static Packet mask_from_bits(const Generator *generator, LLVMValueRef bits) {
    LLVMBuilderRef builder = generator->builder;
    Packet mask = {};
    for (int part = 0; part < generator->parts; part++) {
        LLVMValueRef some =
            LLVMBuildTrunc(builder, LLVMBuildLShr(builder, bits, first_lane_of(generator, part), ""),
                           lane_bits_type(generator), "");
        mask.parts[part] =
            generator_bool(generator, LLVMBuildBitCast(builder, some, generator_bits_type(generator), ""));
    }
    return mask;
}

// ---- Branches ----

typedef struct Side {
    IrValue begin, end;
    bool is_then;
    int cost;
} Side;

typedef struct Branch {
    IrValue condition, first_merge, merge_count;
    Side sides[2];
    Packet *sofar, *fresh; // for each merge
} Branch;

static Side side_of(const Generator *generator, IrValue opening, bool is_then) {
    Side side = {opening + 1, instruction_at(generator, opening)->immediate, is_then, 0};
    for (IrValue at = side.begin; at < side.end && side.cost < 100 * UNTESTED_COST; at++) {
        IrOp op = instruction_at(generator, at)->op;
        side.cost += op == IR_LOOP ? UNTESTED_COST : ir_ops[op].cost;
    }
    return side;
}

static IrValue merged_from(const Generator *generator, IrValue merge, bool is_then) {
    return instruction_at(generator, merge)->operands[is_then ? 1 : 2];
}

static void generate_side(Generator *generator, Branch *branch, const Side *side, const Packet *mask,
                          Packet *results) {
    generate_range(generator, side->begin, side->end, mask);
    for (IrValue i = 0; i < branch->merge_count; i++) {
        IrValue merge = branch->first_merge + i;
        results[i] =
            packet_of(generator, merged_from(generator, merge, side->is_then), generator->varying[merge]);
    }
}

// Each merge becomes its fresh value if control comes from the current block, and keeps its value so far if
// it comes from `other`.
static void join(Generator *generator, Branch *branch, LLVMBasicBlockRef other, LLVMBasicBlockRef after) {
    LLVMBasicBlockRef current = jump(generator, after);
    for (IrValue i = 0; i < branch->merge_count; i++) {
        branch->sofar[i] = start_phis(generator, branch->sofar[i], other);
        add_incoming(&branch->sofar[i], branch->fresh[i], current);
    }
}

static void generate_uniform_branch(Generator *generator, Branch *branch, const Packet *mask) {
    LLVMBasicBlockRef then_block = generator_block(generator), else_block = generator_block(generator),
                      after = generator_block(generator);
    LLVMBuildCondBr(generator->builder, generator_part(generator, branch->condition, 0, false), then_block,
                    else_block);
    LLVMPositionBuilderAtEnd(generator->builder, then_block);
    generate_side(generator, branch, &branch->sides[0], mask, branch->sofar);
    LLVMBasicBlockRef then_end = jump(generator, after);
    LLVMPositionBuilderAtEnd(generator->builder, else_block);
    generate_side(generator, branch, &branch->sides[1], mask, branch->fresh);
    join(generator, branch, then_end, after);
}

// For the second side to run: keeps the first side's values in the lanes that took that one.
static void blend_sides(Generator *generator, Branch *branch, const Side *side) {
    Packet condition = packet_of(generator, branch->condition, true);
    for (IrValue i = 0; i < branch->merge_count; i++) {
        IrValue merge = branch->first_merge + i;
        Packet *own = &branch->fresh[i], *other = &branch->sofar[i];
        if (instruction_at(generator, merged_from(generator, merge, side->is_then))->op == IR_UNDEFINED)
            *own = *other;
        else if (instruction_at(generator, merged_from(generator, merge, !side->is_then))->op != IR_UNDEFINED)
            *own = select_packets(generator, &condition, side->is_then ? own : other,
                                  side->is_then ? other : own);
    }
}

static void generate_masked_side(Generator *generator, Branch *branch, const Side *side, const Packet *mask,
                                 bool is_second) {
    Packet narrowed = narrow_mask(generator, mask, branch->condition, side->is_then);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(generator->builder), after = nullptr;
    if (side->cost >= UNTESTED_COST) {
        LLVMBasicBlockRef body = generator_block(generator);
        after = generator_block(generator);
        LLVMBuildCondBr(generator->builder, any_lane(generator, &narrowed), body, after);
        LLVMPositionBuilderAtEnd(generator->builder, body);
    }
    generate_side(generator, branch, side, &narrowed, branch->fresh);
    if (is_second) blend_sides(generator, branch, side);
    if (after)
        join(generator, branch, before, after);
    else
        memcpy(branch->sofar, branch->fresh, branch->merge_count * sizeof(Packet));
}

static IrValue generate_branch(Generator *generator, IrValue at, const Packet *mask) {
    Branch branch = {.condition = instruction_at(generator, at)->operands[0],
                     .first_merge = ir_branch_end(generator->function, at) + 1,
                     .sides = {side_of(generator, at, true),
                               side_of(generator, instruction_at(generator, at)->immediate, false)}};
    branch.merge_count = ir_skip(generator->function, branch.first_merge, IR_MERGE) - branch.first_merge;
    branch.sofar = &generator->values[branch.first_merge];
    branch.fresh = ARENA_NEW(generator->arena, Packet, branch.merge_count);
    if (generator->varying[branch.condition]) {
        // The dearer side goes second, so that skipping it skips the blending too.
        bool then_is_dearer = branch.sides[0].cost > branch.sides[1].cost;
        for (IrValue i = 0; i < branch.merge_count; i++)
            branch.sofar[i] = zero_packet(generator, branch.first_merge + i);
        generate_masked_side(generator, &branch, &branch.sides[then_is_dearer], mask, false);
        generate_masked_side(generator, &branch, &branch.sides[!then_is_dearer], mask, true);
    } else {
        generate_uniform_branch(generator, &branch, mask);
    }
    return branch.first_merge + branch.merge_count;
}

// ---- Loops ----

// Carries need no blending, since a lane that has left never looks at them again. Its results were kept as it
// left.
static IrValue generate_loop(Generator *generator, IrValue loop, const Packet *outer_mask) {
    const IrFunction *function = generator->function;
    IrValue body = ir_skip(function, loop + 1, IR_CARRY), end = instruction_at(generator, loop)->immediate;
    IrValue results_end = ir_skip(function, end + 1, IR_RESULT),
            again = instruction_at(generator, end)->operands[0];
    bool divergent = generator->varying[again];
    Packet *values = generator->values;

    for (IrValue at = loop + 1; at < body; at++)
        values[at] = packet_of(generator, instruction_at(generator, at)->operands[0], generator->varying[at]);
    LLVMBasicBlockRef head = generator_block(generator), before = jump(generator, head);
    for (IrValue at = loop + 1; at < body; at++) values[at] = start_phis(generator, values[at], before);
    for (IrValue at = end + 1; divergent && at < results_end; at++)
        values[at] = start_phis(generator, zero_packet(generator, at), before);
    Packet mask = divergent ? start_phis(generator, *outer_mask, before) : *outer_mask;

    generate_range(generator, body, end, &mask);

    LLVMBasicBlockRef tail = LLVMGetInsertBlock(generator->builder), after = generator_block(generator);
    for (IrValue at = loop + 1; at < body; at++)
        add_incoming(&values[at], packet_of(generator, ir_next_value(function, at), generator->varying[at]),
                     tail);
    for (IrValue at = end + 1; at < results_end; at++) {
        Packet result =
            packet_of(generator, instruction_at(generator, at)->operands[0], generator->varying[at]);
        if (divergent) {
            result = select_packets(generator, &mask, &result, &values[at]);
            add_incoming(&values[at], result, tail);
        }
        values[at] = result;
    }
    Packet remaining = divergent ? narrow_mask(generator, &mask, again, true) : mask;
    if (divergent) add_incoming(&mask, remaining, tail);
    LLVMBuildCondBr(generator->builder,
                    divergent ? any_lane(generator, &remaining) : generator_part(generator, again, 0, false),
                    head, after);
    LLVMPositionBuilderAtEnd(generator->builder, after);
    return results_end;
}

// ---- Fuel ----

static LLVMValueRef fault_address(const Generator *generator) {
    return memory_address(generator, generator->run_context, offsetof(JitContext, fault));
}

static LLVMValueRef stack_slot(const Generator *generator, LLVMTypeRef type) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(generator->builder),
                      first = LLVMGetEntryBasicBlock(generator->entry);
    LLVMPositionBuilder(generator->builder, first, LLVMGetFirstInstruction(first));
    LLVMValueRef slot = LLVMBuildAlloca(generator->builder, type, "");
    LLVMPositionBuilderAtEnd(generator->builder, current);
    return slot;
}

static void fill_tank(Generator *generator) {
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef fault = LLVMBuildLoad2(builder, generator->int_type, fault_address(generator), "");
    LLVMSetOrdering(fault, LLVMAtomicOrderingMonotonic);
    LLVMValueRef fuel =
        LLVMBuildSelect(builder, LLVMBuildIsNull(builder, fault, ""),
                        generator_int(generator, IR_FUEL, false), generator_int(generator, 0, false), "");
    generator->fuel = stack_slot(generator, generator->int_type);
    LLVMBuildStore(builder, fuel, generator->fuel);
}

// The lanes of a packet share one tank.
static LLVMValueRef generate_burn(const Generator *generator, const IrInstruction *burn) {
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef zero = generator_int(generator, 0, false),
                 fuel = LLVMBuildLoad2(builder, generator->int_type, generator->fuel, "");
    fuel = LLVMBuildSub(builder, fuel, generator_int(generator, burn->immediate, false), "");
    LLVMBuildStore(builder, fuel, generator->fuel);
    LLVMValueRef enough = LLVMBuildICmp(builder, LLVMIntSGE, fuel, zero, "");
    LLVMBasicBlockRef empty = generator_block(generator), after = generator_block(generator);
    LLVMBuildCondBr(builder, enough, after, empty);
    LLVMPositionBuilderAtEnd(builder, empty);
    LLVMBuildAtomicCmpXchg(builder, fault_address(generator), zero,
                           generator_int(generator, burn->site, false), LLVMAtomicOrderingMonotonic,
                           LLVMAtomicOrderingMonotonic, false);
    jump(generator, after);
    return enough;
}

// ---- Calls ----

static LLVMTypeRef function_type(const Generator *generator, bool is_kernel) {
    LLVMTypeRef pointer = generator->pointer_type, nothing = LLVMVoidTypeInContext(generator->context),
                wide = LLVMInt64TypeInContext(generator->context);
    if (is_kernel)
        return LLVMFunctionType(
            nothing, (LLVMTypeRef[]){pointer, generator->int_type, generator->int_type, pointer}, 4, false);
    return LLVMFunctionType(nothing, (LLVMTypeRef[]){pointer, pointer, pointer, wide, wide}, 5, false);
}

static LLVMValueRef packet_slots(const Generator *generator, uint32_t count) {
    return stack_slot(generator, LLVMArrayType(generator_type(generator, IR_FLOAT, true),
                                               count * (unsigned)generator->parts));
}

// Of the packets in packet_slots.
static LLVMValueRef own_stride(const Generator *generator) {
    return first_lane_of(generator, generator->parts);
}

static LLVMValueRef part_address(const Generator *generator, LLVMValueRef slots, LLVMValueRef stride,
                                 uint32_t index, int part) {
    LLVMValueRef word =
        LLVMBuildMul(generator->builder, stride, LLVMConstInt(LLVMTypeOf(stride), index, false), "");
    word = LLVMBuildAdd(generator->builder, word, first_lane_of(generator, part), "");
    return LLVMBuildGEP2(generator->builder, generator->int_type, slots, &word, 1, "");
}

static void store_packets(Generator *generator, LLVMValueRef slots, LLVMValueRef stride,
                          const IrValue *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        for (int part = 0; part < generator->parts; part++)
            LLVMBuildStore(generator->builder, generator_part(generator, values[i], part, true),
                           part_address(generator, slots, stride, i, part));
}

// For a parameter or a call's output, whose immediate is its position.
static void load_packet(Generator *generator, LLVMValueRef slots, LLVMValueRef stride, IrValue value) {
    const IrInstruction *instruction = instruction_at(generator, value);
    for (int part = 0; part < generator->parts; part++)
        generator->values[value].parts[part] =
            LLVMBuildLoad2(generator->builder, generator_type(generator, instruction->type, true),
                           part_address(generator, slots, stride, instruction->immediate, part), "");
}

static IrValue generate_call(Generator *generator, IrValue call, const Packet *mask) {
    const IrInstruction *instruction = instruction_at(generator, call);
    IrValue end = ir_skip(generator->function, call + 1, IR_OUTPUT);
    LLVMValueRef lanes = mask_to_bits(generator, mask), stride = own_stride(generator);
    if (generator->form == JIT_COROUTINE &&
        instruction->immediate == jit_queued_callee(generator->function)) {
        queue_call(generator, call, lanes);
        return end;
    }
    const IrFunction *callee = generator->function->module->callees.items[instruction->immediate];
    LLVMValueRef arguments = packet_slots(generator, callee->parameter_count),
                 results = packet_slots(generator, callee->output_count);
    store_packets(generator, arguments, stride, instruction->operands, instruction->operand_count);
    LLVMValueRef callees = memory_read(generator, generator->pointer_type, generator->run_context,
                                       offsetof(JitContext, callees));
    LLVMValueRef code = memory_read(generator, generator->pointer_type, callees,
                                    instruction->immediate * sizeof(JitFunction *));
    LLVMBuildCall2(generator->builder, function_type(generator, false), code,
                   (LLVMValueRef[]){generator->run_context, arguments, results, lanes, stride}, 5, "");
    for (IrValue at = call + 1; at < end; at++) load_packet(generator, results, stride, at);
    return end;
}

// The value in the first active lane. Code may run with none active, and then the last will do.
static LLVMValueRef generate_leader(Generator *generator, IrValue value, const Packet *mask) {
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef slots = packet_slots(generator, 1), bits = mask_to_bits(generator, mask);
    store_packets(generator, slots, own_stride(generator), &value, 1);
    LLVMValueRef last = LLVMConstInt(LLVMTypeOf(bits), 1ULL << (generator->target->packet_lanes - 1), false);
    LLVMValueRef arguments[] = {LLVMBuildOr(builder, bits, last, ""),
                                LLVMConstNull(generator_type(generator, IR_BOOL, false))};
    LLVMValueRef lane = generator_intrinsic(generator, "llvm.cttz", arguments, 2);
    return LLVMBuildLoad2(builder, generator->int_type,
                          LLVMBuildGEP2(builder, generator->int_type, slots, &lane, 1, ""), "");
}

// ---- Functions ----

static Packet pixel_coordinate(const Generator *generator, bool is_y) {
    LLVMBuilderRef builder = generator->builder;
    int lanes = generator->target->vector_lanes;
    Packet packet = {};
    for (int part = 0; part < generator->parts; part++) {
        LLVMValueRef offset = LLVMBuildBinOp(builder, is_y ? LLVMUDiv : LLVMURem,
                                             generator_count_from(generator, part * lanes, lanes),
                                             generator_int(generator, JIT_PACKET_WIDTH, true), "");
        packet.parts[part] = LLVMBuildAdd(
            builder, generator_splat(generator, is_y ? generator->y : generator->x, true), offset, "");
    }
    return packet;
}

// Each lane of a part gets the value in the lane whose number is its own with `bit` set, or cleared.
static LLVMValueRef quad_corner(Generator *generator, IrValue value, int part, int bit, bool set) {
    int lanes = generator->target->vector_lanes, first = 0;
    LLVMValueRef indices[JIT_MAX_LANES];
    for (int i = lanes - 1; i >= 0; i--) {
        first = ((part * lanes + i) & ~bit) | (set ? bit : 0);
        indices[i] = generator_int(generator, first % lanes, false);
    }
    LLVMValueRef vector = generator_part(generator, value, first / lanes, true);
    return LLVMBuildShuffleVector(generator->builder, vector, vector,
                                  LLVMConstVector(indices, (unsigned)lanes), "");
}

static Packet generate_derivative(Generator *generator, IrValue at) {
    IrValue value = instruction_at(generator, at)->operands[0];
    int bit = instruction_at(generator, at)->op == IR_DDX ? 1 : JIT_PACKET_WIDTH;
    Packet packet = zero_packet(generator, at);
    for (int part = 0; generator->varying[at] && part < generator->parts; part++)
        packet.parts[part] = LLVMBuildFSub(generator->builder, quad_corner(generator, value, part, bit, true),
                                           quad_corner(generator, value, part, bit, false), "");
    return packet;
}

static LLVMValueRef block_index(Generator *generator, const IrInstruction *shift) {
    bool is_y = instruction_at(generator, shift->operands[0])->immediate;
    return LLVMBuildAShr(generator->builder, is_y ? generator->y : generator->x,
                         generator_part(generator, shift->operands[1], 0, false), "");
}

static IrValue generate_instruction(Generator *generator, IrValue at, const Packet *mask) {
    const IrInstruction *instruction = instruction_at(generator, at);
    Packet *value = &generator->values[at];
    switch (instruction->op) {
    case IR_IF: return generate_branch(generator, at, mask);
    case IR_LOOP: return generate_loop(generator, at, mask);
    case IR_CALL: return generate_call(generator, at, mask);
    case IR_BURN: value->parts[0] = generate_burn(generator, instruction); break;
    case IR_LEADER: value->parts[0] = generate_leader(generator, instruction->operands[0], mask); break;
    case IR_TABLE: *value = memory_table(generator, at); break;
    case IR_DDX:
    case IR_DDY: *value = generate_derivative(generator, at); break;
    case IR_LOAD: *value = memory_load(generator, at); break;
    case IR_PARAMETER:
        if (generator->form != JIT_FUNCTION)
            *value = pixel_coordinate(generator, instruction->immediate);
        else
            load_packet(generator, LLVMGetParam(generator->entry, 1), LLVMGetParam(generator->entry, 4), at);
        break;
    default:
        if (generator->form != JIT_FUNCTION && uniformity_is_block_index(generator->function, at)) {
            value->parts[0] = block_index(generator, instruction);
            break;
        }
        if (!ir_is_arithmetic(instruction->op) || generator->fused[at]) break;
        blocks_make_room(generator, generator_parts(generator, generator->varying[at]));
        for (int part = 0; part < generator_parts(generator, generator->varying[at]); part++)
            value->parts[part] = arithmetic_generate(generator, at, part);
    }
    return at + 1;
}

static void generate_range(Generator *generator, IrValue begin, IrValue end, const Packet *mask) {
    while (begin < end) begin = generate_instruction(generator, begin, mask);
}

// The lanes of a packet that hang over the edge of the output are idle from the start.
static Packet pixels_inside(const Generator *generator) {
    Packet x = pixel_coordinate(generator, false), y = pixel_coordinate(generator, true), mask = {};
    LLVMValueRef output = memory_address(generator, generator->run_context, offsetof(JitContext, output));
    LLVMValueRef width = generator_splat(
        generator, memory_read(generator, generator->int_type, output, offsetof(JitImage, width)), true);
    LLVMValueRef height = generator_splat(
        generator, memory_read(generator, generator->int_type, output, offsetof(JitImage, height)), true);
    for (int part = 0; part < generator->parts; part++)
        mask.parts[part] = generator_bool(
            generator,
            LLVMBuildAnd(generator->builder,
                         LLVMBuildICmp(generator->builder, LLVMIntSLT, x.parts[part], width, ""),
                         LLVMBuildICmp(generator->builder, LLVMIntSLT, y.parts[part], height, ""), ""));
    return mask;
}

void generator_add_attribute(const Generator *generator, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(generator->entry, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(generator->context, kind, 0));
}

static void begin_function(Generator *generator) {
    generator->entry = LLVMAddFunction(generator->module, GENERATOR_ENTRY,
                                       function_type(generator, generator->form != JIT_FUNCTION));
    generator_add_attribute(generator, "nounwind");
    // Only with a frame pointer does LLVM align the registers that it spills.
    LLVMAddTargetDependentFunctionAttr(generator->entry, "frame-pointer", "all");
    LLVMPositionBuilderAtEnd(generator->builder, generator_block(generator));
    generator->run_context = LLVMGetParam(generator->entry, 0);
    generator->x = LLVMGetParam(generator->entry, 1);
    generator->y = LLVMGetParam(generator->entry, 2);
    if (generator->form == JIT_COROUTINE) coroutine_begin(generator);
    generator->uniforms = memory_read(generator, generator->pointer_type, generator->run_context,
                                      offsetof(JitContext, uniforms));
    if (ir_contains(generator->function, IR_BURN)) fill_tank(generator);
}

void generator_write_function(LLVMModuleRef module, const JitTarget *target, const IrFunction *function,
                              JitForm form) {
    Arena arena = {};
    bool is_kernel = form != JIT_FUNCTION;
    LLVMContextRef context = LLVMGetModuleContext(module);
    Generator generator = {.target = target,
                           .function = function,
                           .form = form,
                           .parts = target->packet_lanes / target->vector_lanes,
                           .arena = &arena,
                           .context = context,
                           .module = module,
                           .builder = LLVMCreateBuilderInContext(context),
                           .pointer_type = LLVMPointerTypeInContext(context, 0),
                           .int_type = LLVMInt32TypeInContext(context),
                           .varying = uniformity_find_varying(&arena, function, is_kernel),
                           .values = ARENA_NEW(&arena, Packet, function->count)};
    generator.fused = arithmetic_find_fused(&arena, function, generator.varying);
    begin_function(&generator);
    Packet mask =
        is_kernel ? pixels_inside(&generator) : mask_from_bits(&generator, LLVMGetParam(generator.entry, 3));
    generate_range(&generator, 1, function->count, &mask);
    if (is_kernel)
        memory_store_outputs(&generator);
    else
        store_packets(&generator, LLVMGetParam(generator.entry, 2), LLVMGetParam(generator.entry, 4),
                      function->outputs, function->output_count);
    if (form == JIT_COROUTINE)
        coroutine_end(&generator);
    else
        LLVMBuildRetVoid(generator.builder);
    LLVMDisposeBuilder(generator.builder);
    arena_free(&arena);
}
