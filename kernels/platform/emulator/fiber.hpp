// Fibers: stacks that take turns on one thread.
#pragma once

#include <cstddef>

namespace emulator {

class Fiber {
public:
    // Stands for the thread's own stack.
    Fiber() = default;
    // Has a stack of its own, and calls `body`, which must not return, on its first turn.
    explicit Fiber(void (*body)());
    Fiber(const Fiber &) = delete;
    Fiber &operator=(const Fiber &) = delete;

    // Suspends this fiber, which must be the running one, until another passes the turn back.
    void pass_turn_to(Fiber &next);

private:
    static void enter();
    void leave();
    void arrive();

    void (*body)() = nullptr; // Null once started.
    void *stack = nullptr;
    size_t stack_bytes = 0;
    void *resume_point[5] = {};
    void *sanitizer_stack = nullptr;
};

} // namespace emulator
