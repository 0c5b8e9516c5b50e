/* macOS declares POSIX's newlocale and uselocale in a header of their own. */
#pragma once

#include_next <locale.h>

#include <xlocale.h>
