/* What a user types in this system's shell: a POSIX one, or cmd.exe. */
#ifndef CLI_FRAME_SHELL_H
#define CLI_FRAME_SHELL_H

#include "base/os.h"

#define SHELL_SET(assignment) (OS_WINDOWS ? "set " assignment : "export " assignment)
#define SHELL_UNSET(name) (OS_WINDOWS ? "set " name "=" : "unset " name)
#define SHELL_RUN_WITH(assignment, command)                                                        \
    (OS_WINDOWS ? "set \"" assignment "\" && " command : assignment " " command)

#define SHELL_COPY (OS_WINDOWS ? "copy" : "cp")
#define SHELL_MOVE (OS_WINDOWS ? "move" : "mv")
#define SHELL_REMOVE (OS_WINDOWS ? "del" : "rm")

/* Why os_user_folder() gives none, for the folder that has this XDG variable. */
#define SHELL_NO_HOME(variable)                                                                    \
    (OS_WINDOWS ? "LOCALAPPDATA is not set" : "neither " variable " nor HOME is set")

/* `word` as one word of the shell, whatever it holds. */
const char *shell_word(struct arena *arena, const char *word);

/* What a POSIX shell would make of a word with * or ? in its last part, which Windows's leave to
 * the program. No file there has them in its name. A word that matches nothing stays. */
struct os_listing shell_expand(struct arena *arena, const char *word);

#endif
