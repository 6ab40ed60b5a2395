#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/output/json_writer.h"
#include "cli/output/table.h"
#include "cli/session.h"

namespace slipway::cli {
namespace {

Result<Exit> listContexts(const Session& session, const std::vector<const Environment*>& environments) {
    auto bindings = cluster::readBindings(session.project());
    SLIPWAY_CHECK(bindings);
    if (session.options().wantsJson()) {
        JsonWriter json;
        json.list();
        for (const Environment* environment : environments) {
            const auto& binding = (*bindings)[environment->name];
            json.object().text("Environment", environment->name).text("Context", binding.context);
            json.text("Namespace", binding.nameSpace).end();
        }
        return Exit::Done;
    }
    Table table({"ENVIRONMENT", "CONTEXT", "NAMESPACE"}, !session.options().noHeaders);
    for (const Environment* environment : environments) {
        const auto& binding = (*bindings)[environment->name];
        table.add({environment->name, binding.context, binding.nameSpace});
    }
    table.print();
    return Exit::Done;
}

Result<Exit> runContext(Session& session) {
    const Options& options = session.options();
    const std::string& context = options.operand.empty() ? options.context : options.operand;
    if (options.unset && !context.empty())
        return usageError("--unset takes no context");
    SLIPWAY_CHECK(session.read());
    const auto environments = session.environments();
    SLIPWAY_CHECK(environments);
    if (options.unset || !context.empty()) {
        if (environments->size() > 1 && options.environments.empty() && !options.allEnvironments)
            return fail("ambiguous-environment", "the repository has " + counted(environments->size(), "environment"),
                        {}, "Give --env or --all-envs; `slipctl context` lists them.");
        for (const Environment* environment : *environments)
            SLIPWAY_CHECK(options.unset
                              ? cluster::unbind(session.project(), environment->name)
                              : cluster::bind(session.project(), environment->name, {context, options.nameSpace}));
    }
    return listContexts(session, *environments);
}

} // namespace

Subcommand contextCommand() {
    const Flags own{{"name", &Options::operand, "CONTEXT", "A context of your kubeconfig; without one, list the ties"},
                    {"-n,--namespace", &Options::nameSpace, "NAMESPACE", "Where workloads that set no namespace run"},
                    {"--unset", &Options::unset, "", "Untie the environment"}};
    return {.name = "context",
            .summary = "Tie an environment to a kubectl context, or list the environments and their ties",
            .details = "The choice is stored outside the repository. Without one, no cluster is contacted.",
            .examples = {"context", "context --env production prod-eu", "context --env production --unset"},
            .flags = flags::all({own, flags::table()}),
            .run = runContext};
}

} // namespace slipway::cli
