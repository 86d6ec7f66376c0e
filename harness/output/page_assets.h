// The style sheet and the script of every HTML page.
#pragma once

extern const char page_style[], page_script[];
