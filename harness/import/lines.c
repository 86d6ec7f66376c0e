// A text file, a line at a time, in a fixed amount of memory.
#include "lines.h"

#include <string.h>

static void keep(line_reader *self, int byte) {
    self->has_nul |= byte == 0;
    if (self->length < LONGEST_LINE)
        self->text[self->length++] = (char)byte;
    else
        self->is_cut = true;
}

// Nothing that the formats mean lies beyond ASCII, so UTF-16's other characters become '?', and a later
// byte-order mark a space.
static int next_byte(line_reader *self) {
    const int first = getc_unlocked(self->stream);
    if (self->encoding == UTF_8)
        return first;
    const int second = getc_unlocked(self->stream);
    if (second == EOF)
        return EOF;
    const int unit = self->encoding == UTF_16_LITTLE ? second << 8 | first : first << 8 | second;
    return unit < 0x80 ? unit : unit == 0xfeff ? ' ' : '?';
}

static void find_encoding(line_reader *self) {
    const bool is_little = memcmp(self->text, "\xff\xfe", 2) == 0;
    if (is_little || memcmp(self->text, "\xfe\xff", 2) == 0) {
        self->encoding = is_little ? UTF_16_LITTLE : UTF_16_BIG;
        self->length = 0;
    }
}

static bool read_to_line_end(line_reader *self) {
    int byte = next_byte(self);
    if (byte == '\n' && self->follows_cr)
        byte = next_byte(self);
    const bool has_line = byte != EOF;
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = next_byte(self)) {
        keep(self, byte);
        if (self->length == 2 && !self->lines_read)
            find_encoding(self);
    }
    self->follows_cr = byte == '\r';
    self->text[self->length] = '\0';
    self->lines_read += has_line;
    return has_line;
}

// Files that were joined have a mark on later lines too.
bool next_line(line_reader *self) {
    static const char mark[] = "\xef\xbb\xbf";
    self->length = 0;
    self->is_cut = self->has_nul = false;
    const bool has_line = read_to_line_end(self);
    self->number = self->lines_read;
    if (strncmp(self->text, mark, strlen(mark)) == 0) {
        self->length -= strlen(mark);
        memmove(self->text, self->text + strlen(mark), self->length + 1);
    }
    return has_line;
}

bool extend_line(line_reader *self) {
    keep(self, ' ');
    return read_to_line_end(self) && !self->is_cut;
}
