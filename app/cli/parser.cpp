#include "cli/parser.h"

#include "base/text.h"
#include "base/version.h"
#include "cli/flags.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace slipway::cli {
namespace {

CLI::Option* declareTarget(CLI::App& app, const Flag& flag, Options& options) {
    if (const auto* member = std::get_if<bool Options::*>(&flag.target))
        return app.add_flag(flag.names, options.**member, flag.help);
    if (const auto* member = std::get_if<int Options::*>(&flag.target))
        return app.add_flag(flag.names, options.**member, flag.help);
    const auto store = [&options, target = flag.target](const CLI::results_t& values) {
        if (const auto* member = std::get_if<std::string Options::*>(&target))
            options.** member = values.back();
        else
            options.*std::get<Options::List Options::*>(target) = values;
        return true;
    };
    return app.add_option(flag.names, CLI::callback_t(store), flag.help)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->option_text(flag.choices.empty() ? flag.valueName : join(flag.choices, "|"));
}

void declareFlags(CLI::App& app, const Flags& list, Options& options) {
    for (const auto& flag : list) {
        CLI::Option* option = declareTarget(app, flag, options);
        if (flag.help.empty())
            option->group("");
        // An unset shell variable must not widen a release, or turn a pull request into a push.
        if (isOneOf(flag.valueName, {"WORKLOAD", "CONTAINER", "ENV", "BRANCH", "COMMIT", "DIR"}))
            option->check([](const std::string& value) { return value.empty() ? "the value is empty" : ""; });
        if (!flag.choices.empty())
            option->check([&flag](const std::string& value) {
                const bool known = std::find(flag.choices.begin(), flag.choices.end(), value) != flag.choices.end();
                return known ? "" : value + " is not one of " + join(flag.choices, ", ");
            });
    }
}

std::string exampleText(const std::vector<std::string>& examples) {
    return "Examples:\n  slipctl " + join(examples, "\n  slipctl ") + '\n';
}

void declareProgram(CLI::App& app, Options& options) {
    constexpr std::size_t flagColumnWidth = 36;
    app.get_formatter()->column_width(flagColumnWidth);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.allow_windows_style_options(false)->require_subcommand(0, 1)->fallthrough();
    app.set_help_flag("-h,--help", "Print this help");
    app.set_version_flag("--version", std::string("slipctl ") + productVersion(), "Print the version");
    app.footer(exampleText({"list-workloads", "release --workload shop:deployment/web -i example.com/web:1.2.0",
                            "release --help"}) +
               "\nfluxctl's connection flags are accepted and ignored.\n"
               "Exit status: 0 done or already there, 1 refused or failed, 2 wrong usage.");
    declareFlags(app, flags::global(), options);
    declareFlags(app, flags::connection(), options);
    for (const auto& command : subcommands()) {
        CLI::App* sub = app.add_subcommand(command.name, command.summary);
        sub->group(command.hidden ? "" : "Commands");
        sub->footer((command.details.empty() ? "" : command.details + "\n\n") + exampleText(command.examples) +
                    "\n`slipctl --help` lists the flags that every command takes.");
        if (!command.alias.empty())
            sub->alias(command.alias);
        if (command.takesAnything)
            sub->fallthrough(false)->allow_extras();
        declareFlags(*sub, command.flags, options);
    }
}

bool namesValueFlag(const std::string& word) {
    const auto among = [&](const Flags& list) {
        return std::any_of(list.begin(), list.end(), [&](const Flag& flag) {
            return flag.takesValue() && contains(',' + flag.names + ',', ',' + word + ',');
        });
    };
    return word.starts_with('-') && (among(flags::global()) || among(flags::connection()) ||
                                     std::any_of(subcommands().begin(), subcommands().end(),
                                                 [&](const Subcommand& command) { return among(command.flags); }));
}

// fluxctl takes `-n=dev`, `--message=` and `help release`, which CLI11 reads otherwise.
std::vector<std::string> inParsersSpelling(const std::vector<std::string>& words) {
    std::vector<std::string> spelled;
    for (const auto& word : words) {
        const auto equals = word.find('=');
        const bool isValue = !spelled.empty() && isOneOf(spelled.back(), {"-m", "--message"});
        if (!isValue && equals != std::string::npos && (equals == 2 || equals + 1 == word.size()) &&
            namesValueFlag(word.substr(0, equals)))
            spelled.insert(spelled.end(), {word.substr(0, equals), word.substr(equals + 1)});
        else
            spelled.push_back(word);
    }
    if (!spelled.empty() && spelled.front() == "help") {
        spelled.erase(spelled.begin());
        spelled.emplace_back("--help");
    }
    return spelled;
}

tl::unexpected<Diagnostic> unexpectedWord(const CLI::App& app, const std::string& advice) {
    const auto rest = app.remaining(true);
    const std::string word = rest.empty() ? "" : rest.front();
    const bool isFlag = word.starts_with('-');
    const auto chosen = app.get_subcommands();
    std::vector<std::string> known;
    for (const auto& command : subcommands()) {
        if (chosen.empty() && !isFlag)
            known.push_back(command.name);
    }
    for (const CLI::App* level : {&app, chosen.empty() ? &app : chosen.front()}) {
        for (const CLI::Option* option : level->get_options()) {
            if (isFlag && std::find(known.begin(), known.end(), option->get_name()) == known.end())
                known.push_back(option->get_name());
        }
    }
    // What follows `=` may be a secret.
    const std::string name = isFlag ? word.substr(0, word.find('=')) : word;
    const CLI::Option* watch = chosen.empty() ? nullptr : chosen.front()->get_option_no_throw("--watch");
    if (!isFlag && watch && watch->count() > 0 && contains(word, "/"))
        return usageError("unexpected argument " + word, "Here -w means --watch; name a workload with --workload.");
    const auto near = nearNames(name, known);
    const std::string what = isFlag           ? "there is no flag "
                             : chosen.empty() ? "there is no command "
                                              : "unexpected argument ";
    return usageError(what + name, (near.empty() ? "" : "Did you mean " + near.front() + "? ") + advice);
}

} // namespace

Result<Invocation> parseArguments(const std::vector<std::string>& words) {
    Invocation invocation;
    CLI::App app("Release container images from a git repository, with proof that each edit takes effect.", "slipctl");
    declareProgram(app, invocation.options);
    const auto chosen = [&] { return app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name(); };
    const auto advice = [&] { return "See `slipctl " + (chosen().empty() ? "" : chosen() + ' ') + "--help`."; };
    try {
        const auto spelled = inParsersSpelling(words);
        app.parse(std::vector(spelled.rbegin(), spelled.rend()));
    } catch (const CLI::CallForHelp&) {
        return Invocation{.answer = app.help()};
    } catch (const CLI::CallForVersion& version) {
        return Invocation{.answer = std::string(version.what()) + '\n'};
    } catch (const CLI::ExtrasError&) {
        return unexpectedWord(app, advice());
    } catch (const CLI::ArgumentMismatch& error) {
        const std::string_view complaint = error.what();
        return usageError(std::string(complaint.substr(0, complaint.find(':'))) + " takes one value", advice());
    } catch (const CLI::ParseError& error) {
        return usageError(error.what(), advice());
    }
    for (const auto& command : subcommands()) {
        if (command.name == chosen())
            invocation.command = &command;
    }
    if (!invocation.command)
        return usageError("a command is needed\n", std::string(trim(app.help())));
    return invocation;
}

} // namespace slipway::cli
