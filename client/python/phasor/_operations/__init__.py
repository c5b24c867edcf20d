"""Every operation as a method, written once for clients, futures and programs alike."""

from phasor._operations.algebra import Algebra
from phasor._operations.base import Many, One
from phasor._operations.steps import ArraySteps
from phasor._operations.transforms import Transforms
from phasor._operations.waves import Waves


class Operations(
    Transforms[One, Many], Waves[One, Many], Algebra[One, Many], ArraySteps[One, Many]
):
    """The methods return `One` in place of an array, and `Many` in place of several."""
