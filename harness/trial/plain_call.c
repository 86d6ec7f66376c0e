// One call on an idle device, by the host's clock.
#include "plain_call.h"

#include "buffers.h"
#include "calls.h"
#include "host_time.h"
#include "platform/emulator/emulator.h"
#include "support/clock.h"

void call_plainly(const trial *self, contender *who) {
    emulator_set_order(EMULATOR_FORWARD);
    end_watch(self, who);
    const double start_s = now_s();
    begin_watch(self, who);
    queue_clocked_call(self, who);
    end_watch(self, who);
    who->call_s = now_s() - start_s;
    gather_answer(self);
}
