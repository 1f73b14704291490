"""The product's settings, with the floor's route added."""

from skillengine.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.speed.floor"
