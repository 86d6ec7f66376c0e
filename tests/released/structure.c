// Built against a released header: the library reads no further than that release's tilemark_problem, which
// here ends where readable memory does.
#include <stdio.h>
#include <sys/mman.h>
#include <tilemark.h>
#include <unistd.h>

int main(void) {
    static _Alignas(256) char workspace[256];
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE))
        return 1;

    float a = 2, b = 3, c = 5;
    tilemark_problem *problem = (tilemark_problem *)(pages + page) - 1;
    // clang-format off
    *problem = (tilemark_problem){.m = 1, .n = 1, .k = 1, .alpha = {7, 0}, .beta = {11, 0}, .batch = 1,
                                  .a = &a, .lda = 1, .b = &b, .ldb = 1, .c = &c, .ldc = 1};
    // clang-format on
    tilemark_context context = {.workspace = workspace, .workspace_bytes = sizeof workspace};
    if (tilemark_workspace(&context, problem) || tilemark_run(&context, problem))
        puts(context.message);
    return c == 7 * 2 * 3 + 11 * 5 ? 0 : 1;
}
