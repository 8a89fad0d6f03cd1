package jni

// #include "boundary.h"
import "C"

import (
	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

const version = 0x180000 // JNI_VERSION_24

// The types of each family of functions, in the table's order.
const (
	primitiveKinds = "ZBCSIJFD"
	valueKinds     = "L" + primitiveKinds
	resultKinds    = valueKinds + "V"
)

var functions [C.SLOTS]function

// The slot numbers are those of the JNI specification.
func init() {
	functions = [...]function{
		4:   {run: func(*rt.Thread, *arguments) obj.Value { return obj.Int(version) }},
		5:   {defineClass, local},
		6:   {findClass, local},
		7:   {run: fromReflectedMethod},
		8:   {run: fromReflectedField},
		9:   {toReflectedMethod, local},
		10:  {getSuperclass, local},
		11:  {run: isAssignableFrom},
		12:  {toReflectedField, local},
		13:  {throw, keepsLocals},
		14:  {run: throwNew},
		15:  {exceptionOccurred, keepsLocals},
		16:  {exceptionDescribe, keepsLocals},
		17:  {exceptionClear, keepsLocals},
		18:  {run: fatalError},
		19:  {pushLocalFrame, keepsLocals},
		20:  {popLocalFrame, keepsLocals},
		21:  {run: newGlobalRef},
		22:  {run: deleteGlobalRef},
		23:  {deleteLocalRef, keepsLocals},
		24:  {run: isSameObject},
		25:  {newLocalRef, local},
		26:  {run: ensureLocalCapacity},
		27:  {allocObject, local},
		31:  {getObjectClass, local},
		32:  {run: isInstanceOf},
		33:  {run: getMethodID(false)},
		94:  {run: getFieldID(false)},
		113: {run: getMethodID(true)},
		144: {run: getFieldID(true)},
		163: {newString, local},
		164: {run: getStringLength},
		165: {run: getStringChars},
		166: {run: releaseCopy},
		167: {newStringUTF, local},
		168: {run: getStringUTFLength},
		169: {run: getStringUTFChars},
		170: {run: releaseCopy},
		171: {run: getArrayLength},
		172: {newObjectArray, local},
		173: {getObjectArrayElement, local},
		174: {run: setObjectArrayElement},
		215: {registerNatives, status},
		216: {unregisterNatives, status},
		217: {monitorEnter, status},
		218: {monitorExit, status},
		219: {getJavaVM, status},
		220: {run: getStringRegion},
		221: {run: getStringUTFRegion},
		222: {run: getPrimitiveArrayCritical},
		223: {run: releasePrimitiveArrayCritical},
		224: {run: getStringChars},
		225: {run: releaseCopy},
		226: {run: newWeakGlobalRef},
		227: {run: deleteGlobalRef},
		228: {exceptionCheck, keepsLocals},
		229: {newDirectByteBuffer, local},
		230: {run: directBufferField("address", 0)},
		231: {run: directBufferField("capacity", statusError)},
		232: {run: getObjectRefType},
		233: {getModule, local},
		234: {run: isVirtualThread},
		235: {run: getStringUTFLength},

		C.SLOT_NOT_PROVIDED: {run: notProvided},
		C.SLOT_LOAD_FAILED:  {run: loadFailed},
	}
	for form := range formCount {
		functions[28+form] = function{newObject(form), local}
		for i, kind := range []byte(resultKinds) {
			slot := int(formCount)*i + int(form)
			functions[34+slot] = function{callMethod(form), resultOf(kind)}
			functions[64+slot] = function{callNonvirtualMethod(form), resultOf(kind)}
			functions[114+slot] = function{callStaticMethod(form), resultOf(kind)}
		}
	}
	for i, kind := range []byte(valueKinds) {
		functions[95+i] = function{getField(kind), resultOf(kind)}
		functions[104+i] = function{run: setField(kind)}
		functions[145+i] = function{getStaticField, resultOf(kind)}
		functions[154+i] = function{run: setStaticField(kind)}
	}
	for i, kind := range []byte(primitiveKinds) {
		functions[175+i] = function{newPrimitiveArray(kind), local}
		functions[183+i] = function{run: getArrayElements}
		functions[191+i] = function{run: releaseArrayElements}
		functions[199+i] = function{run: getArrayRegion}
		functions[207+i] = function{run: setArrayRegion}
	}
}

type body = func(*rt.Thread, *arguments) obj.Value

func resultOf(kind byte) resultKind {
	if kind == 'L' {
		return local
	}
	return plain
}

func notProvided(t *rt.Thread, a *arguments) obj.Value {
	t.Throw(rt.UnsupportedOperationException, "this VM does not provide %s", a.text())
	return obj.Void
}

func loadFailed(t *rt.Thread, a *arguments) obj.Value {
	t.Throw(rt.UnsatisfiedLinkError, "%s: %s", a.text(), a.text())
	return obj.Void
}
