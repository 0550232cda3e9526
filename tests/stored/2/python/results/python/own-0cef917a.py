import rabbitstew


class Ahead(rabbitstew.Task):
    observations = ("x",)

    def observe(self, scene):
        return [scene.position("robot")[0]]

    def reward(self, scene):
        return scene.velocity("robot")[0]


class Gain(rabbitstew.Controller):
    @classmethod
    def size(cls, sensors, effectors):
        return len(effectors)

    def __call__(self, senses):
        return self.parameters.clip(-1, 1)
