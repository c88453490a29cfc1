/* real.c: runs the commands of a real Slurm. */
#pragma once

#include <stdbool.h>

/* Sets BERTH_ON to "slurm" if it is unset and a real Slurm is configured. Java then needs no copy of the rule. */
void choose_default_target(void);

bool is_over_ssh(const char *target_or_null);

/* The command's name, then its arguments. */
char **command_line(const char *command, char **arguments);

/* If BERTH_ON is "slurm", becomes the real command of that name. Otherwise returns. */
void defer_to_real_slurm(const char *command, char **arguments);

/* Becomes the program on PATH that berth stands in for, such as ssh. */
_Noreturn void exec_real_tool(const char *command, char **arguments);

/*
 * Becomes the real command that frames on standard input describe; the rest of the input is the command's.
 * berth.cluster.ThisLoginNode uses it, because a JVM can give a child neither exact bytes nor the caller's limits.
 */
_Noreturn void exec_described_command(void);
