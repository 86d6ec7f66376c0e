// Which series a chart keeps when it cannot hold them all.
#pragma once

#include "tracks.h"

// Of tracks that stand in the order of their results, keeps those that are drawn, and fills `compared`.
void choose_tracks(family *of);
