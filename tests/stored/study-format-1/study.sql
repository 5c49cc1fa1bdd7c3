-- A dump of a study that release 6c678ee made and ran with simulated participants. Beside it are that release's export
-- and what the participants' browsers held. Never edit these: they stand for what labs have stored.
PRAGMA application_id = 1263486547;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE nouns (
    id INTEGER PRIMARY KEY,
    word TEXT NOT NULL,
    sense TEXT NOT NULL,
    person INTEGER NOT NULL,
    candidates TEXT NOT NULL -- JSON: [label, synset], nearest first
);
INSERT INTO "nouns" VALUES(1,'rattler','rattlesnake.n.01',0,'[["pit viper", "pit_viper.n.01"], ["viper", "viper.n.01"], ["snake", "snake.n.01"], ["diapsid", "diapsid.n.01"], ["reptile", "reptile.n.01"], ["vertebrate", "vertebrate.n.01"], ["chordate", "chordate.n.01"], ["animal", "animal.n.01"], ["organism", "organism.n.01"], ["living thing", "living_thing.n.01"], ["whole", "whole.n.02"], ["object", "object.n.01"], ["physical entity", "physical_entity.n.01"], ["entity", "entity.n.01"]]');
INSERT INTO "nouns" VALUES(2,'oak','oak.n.02',0,'[["tree", "tree.n.01"], ["woody plant", "woody_plant.n.01"], ["vascular plant", "vascular_plant.n.01"], ["plant", "plant.n.02"], ["organism", "organism.n.01"], ["living thing", "living_thing.n.01"], ["whole", "whole.n.02"], ["object", "object.n.01"], ["physical entity", "physical_entity.n.01"], ["entity", "entity.n.01"]]');
INSERT INTO "nouns" VALUES(3,'hammer','hammer.n.02',0,'[["hand tool", "hand_tool.n.01"], ["tool", "tool.n.01"], ["implement", "implement.n.01"], ["instrumentality", "instrumentality.n.03"], ["artifact", "artifact.n.01"], ["whole", "whole.n.02"], ["object", "object.n.01"], ["physical entity", "physical_entity.n.01"], ["entity", "entity.n.01"]]');
INSERT INTO "nouns" VALUES(4,'violin','violin.n.01',0,'[["bowed stringed instrument", "bowed_stringed_instrument.n.01"], ["stringed instrument", "stringed_instrument.n.01"], ["musical instrument", "musical_instrument.n.01"], ["device", "device.n.01"], ["instrumentality", "instrumentality.n.03"], ["artifact", "artifact.n.01"], ["whole", "whole.n.02"], ["object", "object.n.01"], ["physical entity", "physical_entity.n.01"], ["entity", "entity.n.01"]]');
CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    token_hash TEXT NOT NULL UNIQUE,
    from_link INTEGER NOT NULL,
    consented_at REAL NOT NULL,
    active_at REAL NOT NULL
);
INSERT INTO "participants" VALUES(1,'ann','0c61a35846140939ee2770299e371261019e53bce9c1e741d8b022b925da7409',1,1.79878499344955778121e+09,1.79878499362983608252e+09);
INSERT INTO "participants" VALUES(2,'bob','264fa44dad0bd95e3b7cceca37410bc371aa936f2fd25a63dae2f04e6b6e1304',1,1.79878499366464400296e+09,1.79878499378024291985e+09);
INSERT INTO "participants" VALUES(3,'anonymous-93b02f7783','a3b0fa4bea31e9e8d9f16b66247bdba00a8058c16e14c238db11935e23ac91c4',0,1.79878499380626583102e+09,1.79878499386958384514e+09);
INSERT INTO "participants" VALUES(4,'anonymous-7a6dcdc931','59f12431434ef92f8a4ee0b87da5f1d69ea091def5075034cb97b32ead9a9ac8',0,1.79878499388934969902e+09,1.79878499393679618838e+09);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('wordnet','"pwn:3.0"');
INSERT INTO "settings" VALUES('title','"What kind of thing is this?"');
INSERT INTO "settings" VALUES('consent','"You are invited to say what kind of thing some English nouns are. Taking part is voluntary, and you may stop at any time.\n\nThe study stores your answers, their timing, and any participant id in your link. It does not store your IP address. A cookie lets you come back and carry on. The researcher can erase your answers on request."');
INSERT INTO "settings" VALUES('task','"choice"');
INSERT INTO "settings" VALUES('per_participant','null');
INSERT INTO "settings" VALUES('checks','1');
INSERT INTO "settings" VALUES('completion_code','"DONE"');
INSERT INTO "settings" VALUES('id_parameter','"participant"');
INSERT INTO "settings" VALUES('max_participants','5000');
INSERT INTO "settings" VALUES('secret','"fWEDprblyICLRkRZ2b32lwesBNdePaRa"');
CREATE TABLE trials (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    noun INTEGER NOT NULL REFERENCES nouns,
    shown TEXT NOT NULL, -- JSON: the labels in the order shown
    expected TEXT, -- for an attention check, the answer asked for
    answer TEXT, -- NULL until answered; '' is "I don't know this word"
    response_ms INTEGER,
    answered_at REAL,
    revision INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (participant, position)
) WITHOUT ROWID;
INSERT INTO "trials" VALUES(1,1,3,'["implement", "tool", "artifact", "instrumentality", "entity", "whole", "hand tool", "physical entity", "object"]',NULL,'implement',1000,1.79878499349770331382e+09,1);
INSERT INTO "trials" VALUES(1,2,2,'["woody plant", "plant", "tree", "object", "whole", "entity", "living thing", "organism", "physical entity", "vascular plant"]',NULL,'',1371,1.79878499353369021409e+09,1);
INSERT INTO "trials" VALUES(1,3,4,'["bowed stringed instrument", "device", "stringed instrument", "object", "musical instrument", "whole", "artifact", "entity", "instrumentality", "physical entity"]',NULL,'bowed stringed instrument',1742,1.79878499356781840321e+09,1);
INSERT INTO "trials" VALUES(1,4,1,'["whole", "physical entity", "animal", "pit viper", "vertebrate", "organism", "chordate", "diapsid", "entity", "object", "snake", "living thing", "reptile", "viper"]',NULL,'whole',2113,1.79878499359747815126e+09,1);
INSERT INTO "trials" VALUES(1,5,4,'["stringed instrument", "whole", "musical instrument", "artifact", "object", "device", "instrumentality", "physical entity", "entity", "bowed stringed instrument"]','bowed stringed instrument','stringed instrument',2484,1.79878499362952446937e+09,1);
INSERT INTO "trials" VALUES(2,1,1,'["whole", "organism", "vertebrate", "snake", "animal", "chordate", "entity", "living thing", "physical entity", "viper", "diapsid", "reptile", "pit viper", "object"]',NULL,'whole',1000,1.79878499369241905215e+09,1);
INSERT INTO "trials" VALUES(2,2,4,'["physical entity", "musical instrument", "entity", "whole", "instrumentality", "device", "stringed instrument", "bowed stringed instrument", "object", "artifact"]',NULL,'',1371,1.79878499372240066526e+09,1);
INSERT INTO "trials" VALUES(2,3,3,'["instrumentality", "artifact", "implement", "entity", "whole", "tool", "hand tool", "object", "physical entity"]',NULL,'artifact',900,1.79878499377992057801e+09,2);
INSERT INTO "trials" VALUES(2,4,1,'["viper", "organism", "object", "entity", "reptile", "pit viper", "chordate", "diapsid", "physical entity", "whole", "animal", "vertebrate", "snake", "living thing"]','object',NULL,NULL,NULL,0);
INSERT INTO "trials" VALUES(2,5,2,'["organism", "living thing", "tree", "woody plant", "object", "physical entity", "plant", "whole", "vascular plant", "entity"]',NULL,NULL,NULL,NULL,0);
INSERT INTO "trials" VALUES(3,1,2,'["tree", "living thing", "object", "whole", "vascular plant", "plant", "physical entity", "organism", "woody plant", "entity"]','woody plant','tree',1000,1.79878499383877921103e+09,1);
INSERT INTO "trials" VALUES(3,2,4,'["musical instrument", "stringed instrument", "whole", "device", "object", "artifact", "instrumentality", "physical entity", "bowed stringed instrument", "entity"]',NULL,'',1371,1.79878499386926960943e+09,1);
INSERT INTO "trials" VALUES(3,3,2,'["object", "whole", "physical entity", "entity", "tree", "organism", "living thing", "woody plant", "vascular plant", "plant"]',NULL,NULL,NULL,NULL,0);
INSERT INTO "trials" VALUES(3,4,3,'["entity", "hand tool", "implement", "artifact", "whole", "tool", "instrumentality", "object", "physical entity"]',NULL,NULL,NULL,NULL,0);
INSERT INTO "trials" VALUES(3,5,1,'["viper", "pit viper", "object", "diapsid", "entity", "physical entity", "animal", "whole", "chordate", "vertebrate", "reptile", "organism", "living thing", "snake"]',NULL,NULL,NULL,NULL,0);
INSERT INTO "trials" VALUES(4,1,2,'["whole", "physical entity", "entity", "vascular plant", "object", "plant", "woody plant", "organism", "living thing", "tree"]',NULL,'whole',1000,1.79878499391604924203e+09,1);
INSERT INTO "trials" VALUES(4,2,4,'["stringed instrument", "bowed stringed instrument", "whole", "physical entity", "entity", "artifact", "instrumentality", "object", "musical instrument", "device"]',NULL,'',1371,1.79878499393584632875e+09,1);
INSERT INTO "trials" VALUES(4,3,3,'["implement", "artifact", "tool", "entity", "object", "physical entity", "instrumentality", "hand tool", "whole"]','object',NULL,NULL,NULL,0);
INSERT INTO "trials" VALUES(4,4,3,'["implement", "entity", "physical entity", "object", "instrumentality", "whole", "hand tool", "tool", "artifact"]',NULL,NULL,NULL,NULL,0);
INSERT INTO "trials" VALUES(4,5,1,'["animal", "reptile", "chordate", "diapsid", "organism", "vertebrate", "object", "viper", "entity", "living thing", "pit viper", "snake", "physical entity", "whole"]',NULL,NULL,NULL,NULL,0);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('participants',4);
COMMIT;
