#include "cli.hpp"

int main(int argc, char** argv) { return robsid::cli::run({argv + 1, argv + argc}); }
