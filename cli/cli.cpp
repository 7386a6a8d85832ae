#include "cli.hpp"

#include <exception>
#include <new>

#include "commands.hpp"
#include "parse.hpp"
#include "robsid/errors.hpp"

namespace robsid::cli {

int run(const std::vector<std::string>& arguments, const Loader& loader) {
  Session session(loader);
  try {
    const std::vector<Command> commands = all_commands();
    const Command* command = parse(commands, arguments, session);
    const ExitStatus status = command == nullptr ? kDone : command->run(session);
    session.outlast_reader();
    session.flush();
    return status;
  } catch (const OutputClosed&) {
    return kDone;  // The reader has what it wanted, as with `| head`.
  } catch (const Cancelled&) {
    session.error("interrupted");
    return kInterrupted;
  } catch (const InputError& error) {
    session.error(error.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    session.error("out of memory");
    return kFailed;
  } catch (const std::exception& error) {
    session.error(error.what());
    return kFailed;
  }
}

}  // namespace robsid::cli
