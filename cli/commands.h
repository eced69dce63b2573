/* commands.h: every command, by stage, in the order that help lists them. The includer defines
 * COMMAND(stage, name), where cli/commands/cmd_NAME.c defines `const struct command cmd_NAME`. The
 * stages are prepare, run, inspect, mark, report and move; help leaves out `hidden`. */

/* prepare */
COMMAND(prepare, init)
COMMAND(prepare, doctor)
COMMAND(prepare, build)
COMMAND(prepare, keys_check)
COMMAND(prepare, plan)
COMMAND(prepare, rehearse)
COMMAND(prepare, scripted_model)

/* run */
COMMAND(run, sweep)
COMMAND(run, freeze)
COMMAND(run, heldout)
COMMAND(run, status)

/* inspect */
COMMAND(inspect, runs)
COMMAND(inspect, show)
COMMAND(inspect, set_aside)
COMMAND(inspect, view)

/* mark */
COMMAND(mark, mark)
COMMAND(mark, keys_diff)
COMMAND(mark, review)
COMMAND(mark, judge)
COMMAND(mark, results)
COMMAND(mark, gate)

/* report */
COMMAND(report, figures)
COMMAND(report, paper)
COMMAND(report, publish)

/* move */
COMMAND(move, import)
COMMAND(move, export)
COMMAND(move, pack)
COMMAND(move, merge)

/* hidden */
COMMAND(hidden, manual)
COMMAND(hidden, sandbox_launch)
COMMAND(hidden, sandbox_no_exec)
COMMAND(hidden, mcp_probe)
COMMAND(hidden, mcp_serve)
COMMAND(hidden, mcp_connect)
COMMAND(hidden, api_agent)
COMMAND(hidden, repair_check)
