// Keeps blocks short, since several of LLVM's passes take time with the square of a block's length.

#include "jit/generator.h"

#include <string.h>

enum { LONGEST_BLOCK = 512 }; // operations on vectors

// LLVM would join two blocks that a mere jump divides, so between them comes a test that never fails. Both
// of its sides go on, or LLVM would sink all that comes before into the one that does.
static void cut(const Generator *generator) {
    static const char name[] = "llvm.debugtrap";
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef word = LLVMBuildLoad2(builder, generator->pointer_type, generator->run_context, "");
    LLVMSetVolatile(word, true);
    LLVMBasicBlockRef never = generator_block(generator), after = generator_block(generator);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, word, generator->run_context, ""), never,
                    after);
    LLVMPositionBuilderAtEnd(builder, never);
    LLVMValueRef trap =
        LLVMGetIntrinsicDeclaration(generator->module, LLVMLookupIntrinsicID(name, strlen(name)), nullptr, 0);
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(trap), trap, nullptr, 0, "");
    LLVMBuildBr(builder, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

void blocks_make_room(Generator *generator, int operations) {
    if (generator->block != LLVMGetInsertBlock(generator->builder)) generator->block_length = 0;
    generator->block = LLVMGetInsertBlock(generator->builder);
    generator->block_length += operations;
    if (generator->block_length > LONGEST_BLOCK) cut(generator);
}
