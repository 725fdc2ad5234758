import pytest

from nirboard.simulate import Simulation


@pytest.fixture(scope="session")
def simulation():
    return Simulation(sessions=10_000, seed=7, routed=True, rated=0.3)


@pytest.fixture(scope="session")
def simulated_sessions(simulation):
    return [simulation.session(index) for index in range(simulation.sessions)]
