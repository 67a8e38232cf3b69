// A kernel as a coroutine, in LLVM's switched-resume form: in place of making a call, it asks for one and
// pauses. LLVM moves whatever lives across a pause into the task's frame.

#include "jit/generator.h"

#include <string.h>

uint32_t jit_queued_callee(const IrFunction *kernel) {
    IrValue call = 1;
    while (kernel->instructions[call].op != IR_CALL) call++;
    return kernel->instructions[call].immediate;
}

// Some of these intrinsics gained trailing parameters in later versions of LLVM, for which zero does.
static LLVMValueRef call_intrinsic(const Generator *generator, const char *name, LLVMTypeRef overload,
                                   LLVMValueRef first) {
    LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
        generator->module, LLVMLookupIntrinsicID(name, strlen(name)), &overload, overload != nullptr);
    LLVMValueRef arguments[4];
    unsigned count = LLVMCountParams(intrinsic);
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(intrinsic, i));
        bool takes_it = first && LLVMTypeOf(first) == type;
        arguments[i] = takes_it ? first : LLVMConstNull(type);
    }
    return LLVMBuildCall2(generator->builder, LLVMGlobalGetValueType(intrinsic), intrinsic, arguments, count,
                          "");
}

static void store_in_task(const Generator *generator, size_t offset, LLVMValueRef value) {
    LLVMBuildStore(generator->builder, value,
                   memory_address(generator, LLVMGetParam(generator->entry, 3), offset));
}

void coroutine_pause(const Generator *generator) {
    LLVMValueRef outcome = call_intrinsic(generator, "llvm.coro.suspend", nullptr, nullptr);
    LLVMBasicBlockRef resumed = generator_block(generator);
    LLVMAddCase(LLVMBuildSwitch(generator->builder, outcome, generator->exit, 1),
                LLVMConstNull(LLVMTypeOf(outcome)), resumed);
    LLVMPositionBuilderAtEnd(generator->builder, resumed);
}

// The frame's own resume function has a calling convention that C cannot name.
static LLVMValueRef write_resume_function(const Generator *generator) {
    LLVMTypeRef pointer = generator->pointer_type;
    LLVMValueRef resume =
        LLVMAddFunction(generator->module, "resume",
                        LLVMFunctionType(LLVMVoidTypeInContext(generator->context), &pointer, 1, false));
    LLVMBasicBlockRef current = LLVMGetInsertBlock(generator->builder);
    LLVMSetLinkage(resume, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(generator->builder,
                             LLVMAppendBasicBlockInContext(generator->context, resume, ""));
    LLVMSetTailCall(call_intrinsic(generator, "llvm.coro.resume", nullptr, LLVMGetParam(resume, 0)), true);
    LLVMBuildRetVoid(generator->builder);
    LLVMPositionBuilderAtEnd(generator->builder, current);
    return resume;
}

// It pauses at once, or LLVM would compile a second copy of all that can run before the first pause.
void coroutine_begin(Generator *generator) {
    LLVMBuilderRef builder = generator->builder;
    LLVMTypeRef pointer = generator->pointer_type;
    generator_add_attribute(generator, "presplitcoroutine");
    LLVMValueRef identity =
        call_intrinsic(generator, "llvm.coro.id", nullptr, generator_int(generator, JIT_ALIGNMENT, false));
    LLVMValueRef task = LLVMGetParam(generator->entry, 3),
                 size = call_intrinsic(generator, "llvm.coro.size", generator->int_type, nullptr);
    LLVMValueRef frame = LLVMBuildCall2(
        builder, LLVMFunctionType(pointer, (LLVMTypeRef[]){pointer, generator->int_type}, 2, false),
        memory_read(generator, pointer, task, offsetof(JitTask, find_frame)), (LLVMValueRef[]){task, size}, 2,
        "");
    LLVMValueRef handle = call_intrinsic(generator, "llvm.coro.begin", nullptr, identity);
    LLVMSetOperand(handle, 1, frame);
    store_in_task(generator, offsetof(JitTask, resume), write_resume_function(generator));

    LLVMBasicBlockRef current = LLVMGetInsertBlock(builder);
    generator->exit = generator_block(generator);
    LLVMPositionBuilderAtEnd(builder, generator->exit);
    call_intrinsic(generator, "llvm.coro.end", nullptr, handle);
    LLVMBuildRetVoid(builder);
    LLVMPositionBuilderAtEnd(builder, current);
    coroutine_pause(generator);
    generator->queue = memory_read(generator, pointer, task, offsetof(JitTask, queue));
}

// Sooner than keep arithmetic across a pause, LLVM keeps its operands and repeats it, however long the chain.
// It does not look through a freeze.
static void freeze_operands_from_other_blocks(const Generator *generator, LLVMValueRef user) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, (unsigned)i);
        bool is_arithmetic = LLVMIsABinaryOperator(operand) || LLVMIsACmpInst(operand) ||
                             LLVMIsASelectInst(operand) || LLVMIsACastInst(operand);
        if (!is_arithmetic || LLVMGetInstructionParent(operand) == LLVMGetInstructionParent(user)) continue;
        LLVMValueRef frozen = LLVMGetNextInstruction(operand);
        if (!LLVMIsAFreezeInst(frozen)) {
            LLVMPositionBuilderBefore(generator->builder, frozen);
            frozen = LLVMBuildFreeze(generator->builder, operand, "");
        }
        LLVMSetOperand(user, (unsigned)i, frozen);
    }
}

void coroutine_end(const Generator *generator) {
    store_in_task(generator, offsetof(JitTask, resume), LLVMConstNull(generator->pointer_type));
    LLVMBuildBr(generator->builder, generator->exit);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(generator->entry); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
            freeze_operands_from_other_blocks(generator, at);
}
