// A fiber starts through ucontext, and then switches with the compiler's own setjmp, because swapcontext
// makes a system call every time.
#include "fiber.hpp"

#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>
#include <ucontext.h>
#include <utility>

// AddressSanitizer must be told of every change of stack. These are null in a program built without it.
extern "C" {
// NOLINTBEGIN(bugprone-reserved-identifier)
[[gnu::weak]] void __sanitizer_start_switch_fiber(void **save, const void *stack, size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *saved, const void **old_stack, size_t *old_bytes);
// NOLINTEND(bugprone-reserved-identifier)
}

namespace emulator {
namespace {

constexpr size_t STACK_BYTES = size_t{256} << 10, GUARD_BYTES = size_t{64} << 10;

Fiber *leaving, *arriving;

} // namespace

Fiber::Fiber(void (*body)()) : body(body), stack_bytes(STACK_BYTES) {
    void *memory = mmap(nullptr, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory, GUARD_BYTES, PROT_NONE) != 0) {
        std::perror("emulator: no memory for a thread's stack");
        std::abort();
    }
    stack = static_cast<char *>(memory) + GUARD_BYTES;
}

void Fiber::enter() {
    arriving->arrive();
    std::exchange(arriving->body, nullptr)();
}

// Out of line, since a function may not hold both halves of the compiler's setjmp.
[[gnu::noinline, gnu::no_sanitize_address]] void Fiber::leave() {
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&sanitizer_stack, arriving->stack, arriving->stack_bytes);
    if (!arriving->body)
        __builtin_longjmp(arriving->resume_point, 1);

    static ucontext_t start;
    getcontext(&start);
    start.uc_stack.ss_sp = arriving->stack;
    start.uc_stack.ss_size = arriving->stack_bytes;
    makecontext(&start, enter, 0);
    setcontext(&start);
}

void Fiber::arrive() {
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(sanitizer_stack, const_cast<const void **>(&leaving->stack),
                                        &leaving->stack_bytes);
}

[[gnu::no_sanitize_address]] void Fiber::pass_turn_to(Fiber &next) {
    leaving = this;
    arriving = &next;
    if (__builtin_setjmp(resume_point) == 0)
        leave();
    arriving->arrive();
}

} // namespace emulator
