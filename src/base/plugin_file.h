#ifndef GLC_BASE_PLUGIN_FILE_H
#define GLC_BASE_PLUGIN_FILE_H

/* As dlopen, for a plug-in beside this program or library, or else in the library folder of the
 * installation that the program is part of. */
void *glc_open_plugin(const char *name, int flags);

#endif
