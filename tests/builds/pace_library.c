// A library that a plug-in links with, and that differs between its builds.
int linked_pace_us(void);

int linked_pace_us(void) { return PACE_US; }
