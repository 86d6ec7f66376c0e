// Cuts NAME=FILE in two, and hashes files.
#include "plugin_source.h"

#include <ctype.h>
#include <sha2.h>
#include <string.h>
#include <unistd.h>

// None of these means anything in a glob, or in a list of them.
static bool may_be_in_name(char letter) {
    return isalnum((unsigned char)letter) || (letter && strchr("._-", letter));
}

plugin_source plugin_source_of(const char *argument) {
    plugin_source source = {.path = argument};
    size_t length = 0;
    while (length < MOST_BUILD_NAME && may_be_in_name(argument[length]))
        length++;
    if (length && argument[length] == '=' && argument[length + 1] && access(argument, F_OK) != 0) {
        memcpy(source.build, argument, length);
        source.path = argument + length + 1;
    }
    return source;
}

bool hash_file(const char *path, char sha256[SHA256_TEXT_BYTES]) { return SHA256File(path, sha256) != NULL; }
