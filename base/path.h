/* Paths as text. Nothing here touches the file system. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

/* The last part of a path, be it written with slashes or backslashes. */
const char *path_base_name(const char *path);

#endif
